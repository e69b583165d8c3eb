# Never edit this file: golden.txt holds the fingerprints of its tools.
openapi: 3.0.3
info: {title: Office, version: "1"}
servers:
  - url: https://{region}.office.example/api/
    variables:
      region: {default: eu}
paths:
  # References
  /refs/shared:
    post:
      operationId: sharedRefs
      requestBody: {$ref: "#/components/requestBodies/Transfer"}
  /refs/recursive:
    post:
      operationId: recursiveRefs
      parameters:
        - name: under
          in: query
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Folder"}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Folder"}
    put:
      operationId: mutuallyRecursiveRefs
      requestBody:
        content:
          application/json:
            schema:
              properties:
                team: {$ref: "#/components/schemas/Team"}
                person: {$ref: "#/components/schemas/Person"}
  /refs/siblings:
    post:
      operationId: refsWithSiblings
      requestBody:
        content:
          application/json:
            schema:
              properties:
                added: {$ref: "#/components/schemas/Code", minLength: 2, default: ab}
                conflicting: {$ref: "#/components/schemas/Code", maxLength: 4}
                recursive: {$ref: "#/components/schemas/Folder", required: [children]}
  /refs/escaped:
    post:
      operationId: escapedRefs
      parameters:
        - $ref: "#/paths/~1clash~1%7Bid%7D/put/parameters/0"
      requestBody:
        content:
          application/json:
            schema:
              properties:
                slash: {$ref: "#/components/schemas/a~1b"}
                tilde: {$ref: "#/components/schemas/a~0b"}
                space: {$ref: "#/components/schemas/a%20b"}
                inner: {$ref: "#/components/schemas/Money/properties/amount"}
                chained: {$ref: "#/components/schemas/Alias"}
  /refs/external:
    post:
      operationId: externalRefs
      parameters:
        - $ref: "shared/places.yaml#/Language"
      requestBody:
        content:
          application/json:
            schema: {$ref: "shared/places.yaml#/Address"}

  # Composition
  /all-of:
    post:
      operationId: mergedAllOf
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Money"
                - required: [id, note, amount]
                  properties:
                    id: {type: string, readOnly: true}
                    amount: {type: integer, minimum: 1}
                    currency: {enum: [USD, EUR, JPY]}
                    tags: {type: array, items: {type: string}}
                - allOf:
                    - properties:
                        tags: {items: {maxLength: 9}, uniqueItems: true}
  /one-of:
    post:
      operationId: oneOfObjects
      requestBody:
        content:
          application/json:
            schema:
              discriminator: {propertyName: kind}
              oneOf:
                - {$ref: "#/components/schemas/Card"}
                - {$ref: "#/components/schemas/Cheque"}
    put:
      operationId: oneOfInside
      requestBody:
        content:
          application/json:
            schema:
              properties:
                scalar: {oneOf: [{type: string}, {type: integer}]}
                object: {oneOf: [{$ref: "#/components/schemas/Card"}, {$ref: "#/components/schemas/Cheque"}]}
                spread:
                  properties: {note: {type: string}}
                  oneOf: [{$ref: "#/components/schemas/Card"}, {$ref: "#/components/schemas/Cheque"}]
                both:
                  anyOf: [{type: string}, {type: number}]
                  oneOf: [{minimum: 5}, {maximum: 1}]
    patch:
      operationId: twoChoices
      requestBody:
        content:
          application/json:
            schema:
              type: object
              allOf:
                - oneOf: [{$ref: "#/components/schemas/Card"}, {$ref: "#/components/schemas/Cheque"}]
                - anyOf: [{$ref: "#/components/schemas/Money"}, {properties: {all: {type: boolean}}}]
    delete:
      operationId: objectOrList
      requestBody:
        content:
          application/json:
            schema:
              oneOf: [{$ref: "#/components/schemas/Card"}, {type: array, items: {type: string}}]
  /nullable:
    post:
      operationId: nullableFields
      parameters:
        - {name: since, in: query, schema: {type: string, format: date, nullable: true}}
      requestBody:
        content:
          application/json:
            schema:
              properties:
                scalar: {type: integer, nullable: true}
                notNullable: {type: integer, nullable: false}
                extension: {type: integer, x-nullable: true}
                untyped: {nullable: true}
                enum: {type: string, enum: [a, b], nullable: true}
                enumWithNull: {type: string, enum: [a, null], nullable: true}
                list: {type: array, nullable: true, items: {type: string, nullable: true}}
                object: {type: object, nullable: true, properties: {a: {type: string}}}
                ref: {$ref: "#/components/schemas/Money", nullable: true}
                recursive: {$ref: "#/components/schemas/Folder", nullable: true}
                allOf: {allOf: [{$ref: "#/components/schemas/Code"}], nullable: true, default: x, writeOnly: true}
                oneOf: {oneOf: [{type: string}, {type: number}], nullable: true}
    put:
      operationId: nullableBody
      requestBody:
        content:
          application/json:
            schema: {allOf: [{$ref: "#/components/schemas/Money"}], nullable: true}

  # Bodies
  /bodies/json:
    post:
      operationId: freeFormBody
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: {$ref: "#/components/schemas/Money"}}
    put:
      operationId: anyMediaType
      requestBody:
        content:
          "*/*":
            schema: {$ref: "#/components/schemas/Money"}
    patch:
      operationId: preferredMediaType
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/Card"}
          application/merge-patch+json:
            schema: {properties: {name: {type: string}}, additionalProperties: true}
  /bodies/form:
    post:
      operationId: formBody
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              properties:
                password: {type: string, format: password}
                scopes: {type: array, items: {type: string}}
                price: {$ref: "#/components/schemas/Money"}
            encoding:
              scopes: {style: spaceDelimited, explode: false}
              price: {style: deepObject, explode: true}
    put:
      operationId: freeFormForm
      requestBody:
        content:
          application/x-www-form-urlencoded: {}
  /bodies/multipart:
    post:
      operationId: multipartBody
      requestBody:
        content:
          multipart/form-data:
            schema:
              required: [cover]
              properties:
                cover: {type: string, format: binary}
                pages: {type: array, items: {type: string, format: binary}}
                price: {$ref: "#/components/schemas/Money"}
            encoding:
              cover: {contentType: image/png}
              price: {contentType: application/json}
  /bodies/raw:
    post:
      operationId: textBody
      requestBody:
        required: true
        content:
          text/csv:
            schema: {type: string}
    put:
      operationId: binaryBody
      requestBody:
        content:
          application/octet-stream:
            schema: {type: string, format: binary}

  # Parameters and names
  /styles/{simple}/{label}/{matrix}/{undeclared}:
    get:
      operationId: styles
      servers: [{url: "http://styles.example:8080"}]
      parameters:
        - {name: matrix, in: path, style: matrix, explode: true, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: label, in: path, style: label, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: simple, in: path, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: default, in: query, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: form, in: query, style: form, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: joined, in: query, explode: false, required: true, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: spaces, in: query, style: spaceDelimited, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: pipes, in: query, style: pipeDelimited, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: deep, in: query, style: deepObject, explode: true, schema: {$ref: "#/components/schemas/Money"}}
        - {name: X-Codes, in: header, explode: true, schema: {$ref: "#/components/schemas/Codes"}}
        - {name: X-Forwarded-For, in: header, schema: {type: string}}
        - {name: theme, in: cookie}
  /clash/{id}:
    parameters:
      - {name: id, in: path, schema: {type: integer}}
      - {name: version, in: query, schema: {type: string}}
    put:
      operationId: clashingArguments
      parameters:
        - {name: id, in: query, schema: {type: string, minLength: 3}}
        - {name: id, in: header, schema: {type: string}}
        - {name: id, in: cookie, schema: {type: string}}
        - {name: body_id, in: query, schema: {type: boolean}}
        - {name: version, in: query, schema: {type: integer}}
      requestBody:
        content:
          application/json:
            schema: {required: [id], properties: {id: {type: number}}}
    post:
      operationId: clashingBody
      parameters:
        - {name: body, in: query, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Codes"}
  /names:
    get: {operationId: sameName}
    post: {operationId: same_name}
    put: {operationId: aNameThatIsFarTooLongForAnyModelAPIToAcceptAndSoMustBeCutToSize}
    delete: {operationId: renamed, x-helve: {name: forget_names, risk: R4}}
  /repaired:
    post:
      operationId: repairedSchema
      requestBody:
        content:
          application/json:
            schema:
              required: [code, code]
              properties:
                code: {type: string, pattern: "^(?!x)", required: true, minLength: "2"}
                ratio: {type: number, maximum: 1.0, exclusiveMaximum: true, minimum: 0.10, exclusiveMinimum: false}
                large: {type: integer, maximum: 9223372036854775807}
                flag: {type: boolean, default: "true", deprecated: true, xml: {name: f}}
                odd: {type: text}
components:
  requestBodies:
    Transfer:
      required: true
      content:
        application/json:
          schema:
            required: [sent]
            properties:
              sent: {$ref: "#/components/schemas/Money"}
              fees: {type: array, items: {$ref: "#/components/schemas/Money"}}
  schemas:
    Code: {type: string, maxLength: 8}
    Codes: {type: array, items: {$ref: "#/components/schemas/Code"}}
    Alias: {$ref: "#/components/schemas/Code"}
    a/b: {type: array, items: {$ref: "#/components/schemas/a~1b"}}
    a~b: {type: boolean}
    a b: {type: integer}
    Money:
      type: object
      required: [amount]
      properties:
        amount: {type: number, minimum: 0}
        currency: {type: string, enum: [EUR, GBP, USD]}
    Folder:
      type: object
      properties:
        name: {$ref: "#/components/schemas/Code"}
        children: {type: array, items: {$ref: "#/components/schemas/Folder"}}
    Team:
      type: object
      properties:
        members: {type: array, items: {$ref: "#/components/schemas/Person"}}
    Person:
      type: object
      properties:
        team: {$ref: "#/components/schemas/Team"}
    Card:
      type: object
      required: [kind, number]
      properties:
        kind: {type: string, enum: [card]}
        number: {type: string}
    Cheque:
      type: object
      required: [kind, bank]
      properties:
        kind: {type: string, enum: [cheque]}
        bank: {type: string}
