# Never edit this file: golden.txt holds the fingerprints of the tools that refer to it.
Address:
  type: object
  required: [street]
  properties:
    street: {type: string, minLength: 1}
    country: {$ref: "country.json"}
    region: {$ref: "#/Region"}
Region:
  type: object
  properties:
    name: {type: string}
    within: {$ref: "#/Region"}
Language:
  name: Accept-Language
  in: header
  schema: {$ref: "country.json"}
