# Never edit this file: golden.txt holds the fingerprints of its tools.
openapi: 3.1.0
info: {title: Maps, version: "1"}
servers: [{url: /maps/v1}]
paths:
  /nullable:
    post:
      operationId: nullableFields
      requestBody:
        content:
          application/json:
            schema:
              type: [object, "null"]
              properties:
                types: {type: [string, "null"]}
                nullFirst: {type: ["null", integer]}
                onlyNull: {type: "null"}
                enum: {enum: [a, null]}
                const: {const: a, nullable: true}
                twice: {type: [string, "null"], nullable: true}
                anyOf: {anyOf: [{$ref: "#/components/schemas/Place"}, {type: "null"}]}
                oneOf: {oneOf: [{type: "null"}, {type: string}]}
                narrowed: {allOf: [{type: [number, string, "null"]}, {type: [integer, "null"]}]}
    put:
      operationId: nullableBody
      requestBody:
        content:
          application/json:
            schema: {oneOf: [{$ref: "#/components/schemas/Place"}, {type: "null"}]}
  /refs:
    $ref: "#/components/pathItems/Refs"
  /keywords:
    post:
      operationId: keywords
      requestBody:
        content:
          application/json:
            schema:
              patternProperties: {"^x-": {type: string}}
              properties:
                anything: true
                nothing: false
                description: {type: string, title: Wording, description: Wording, examples: [a]}
                point: {type: array, prefixItems: [{type: number}, {type: number}], items: false}
                oldPoint: {type: array, items: [{type: number}], additionalItems: {type: string}}
                zoom: {type: integer, exclusiveMinimum: 0, not: {const: 13}}
                closed: {properties: {a: {type: string}}, unevaluatedProperties: false}
                conditional:
                  properties: {a: {type: string}, b: {type: string}}
                  allOf:
                    - {if: {required: [a]}, then: {required: [b]}}
                    - {if: {required: [b]}, then: {maxProperties: 2}, else: {maxProperties: 0}}
  /files:
    post:
      operationId: multipartBody
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                tile: {type: string, contentMediaType: image/png}
                encoded: {type: string, contentMediaType: image/png, contentEncoding: base64}
    put:
      operationId: fileWithoutSchema
      requestBody:
        content:
          image/png: {}
components:
  pathItems:
    Refs:
      post:
        operationId: refs
        requestBody:
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Place"
                required: [route]
                properties:
                  anchored: {$ref: "#height", maximum: 9000}
                  route: {$ref: "#/components/schemas/Place/$defs/Route"}
                  address: {$ref: "shared/places.yaml#/Address", required: [country]}
  schemas:
    Height: {$anchor: height, type: number, minimum: -500}
    Place:
      type: object
      required: [name]
      properties:
        name: {type: string}
      $defs:
        Route:
          type: object
          properties:
            to: {$ref: "#/components/schemas/Place"}
            next: {anyOf: [{$ref: "#/components/schemas/Place/$defs/Route"}, {type: "null"}]}
