# Never edit this file: golden.txt holds the fingerprints of its tools.
swagger: "2.0"
info: {title: Pets, version: "1"}
host: pets.example
basePath: /v2
schemes: [http, https]
consumes: [application/json]
securityDefinitions:
  key: {type: apiKey, in: header, name: X-Api-Key}
parameters:
  Limit: {name: limit, in: query, type: integer, default: "20", minimum: 0, exclusiveMinimum: true, maximum: "100"}
paths:
  /pets:
    get:
      operationId: listPets
      parameters:
        - $ref: "#/parameters/Limit"
        - {name: x-api-key, in: header, type: string}
        - {name: plain, in: query, type: array, items: {type: string}}
        - {name: csv, in: query, type: array, items: {type: string}, collectionFormat: csv}
        - {name: ssv, in: query, type: array, items: {type: string}, collectionFormat: ssv}
        - {name: tsv, in: query, type: array, items: {type: string}, collectionFormat: tsv}
        - {name: pipes, in: query, type: array, items: {type: integer}, collectionFormat: pipes}
        - {name: multi, in: query, type: array, items: {type: string, enum: [1, true, b]}, collectionFormat: multi}
    post:
      operationId: addPet
      parameters:
        - {name: pet, in: body, required: true, schema: {$ref: "#/definitions/Pet"}}
    put:
      operationId: replacePets
      parameters:
        - {name: pets, in: body, schema: {type: array, items: {$ref: "#/definitions/Pet"}}}
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, type: integer, format: int64}
    post:
      operationId: renamePet
      consumes: [application/x-www-form-urlencoded]
      parameters:
        - {name: id, in: formData, type: string}
        - {name: name, in: formData, required: true, type: string}
        - {name: nicknames, in: formData, type: array, items: {type: string}, collectionFormat: multi}
        - {name: pin, in: formData, type: string, format: password}
    put:
      operationId: uploadPhoto
      parameters:
        - {name: photo, in: formData, required: true, type: file}
        - {name: caption, in: formData, type: string, x-nullable: true}
    patch:
      operationId: describePet
      consumes: [text/plain]
      parameters:
        - {name: text, in: body, schema: {type: string, maxLength: 500}}
    delete: {}
definitions:
  Named:
    type: object
    required: [id, name]
    properties:
      id: {type: integer, readOnly: true}
      name: {type: string, example: Rex}
  Pet:
    allOf:
      - $ref: "#/definitions/Named"
      - required: [kind]
        properties:
          kind: {type: string, enum: [cat, dog], x-nullable: true}
          mother: {$ref: "#/definitions/Pet"}
          owner: {$ref: "#/definitions/Named", x-nullable: true}
          home: {$ref: "shared/places.yaml#/Address"}
