openapi: 3.0.3
info: {title: Things, version: "1"}
paths:
  /things/{name}:
    parameters: [$ref: "#/components/parameters/name"]
    get:
      operationId: read
      summary: Reads a thing.
      responses: {"200": {$ref: "#/components/responses/thing"}}
    delete:
      operationId: remove
      summary: Removes a thing.
      x-helve: {skip: true}
      responses: {"204": {description: It is gone.}}
  /write_r2/{name}:
    post:
      operationId: write_r2
      summary: Makes a thing.
      x-helve: {risk: R2, undo: "DELETE /things/{id}"}
      parameters: [$ref: "#/components/parameters/name"]
      requestBody: {$ref: "#/components/requestBodies/contents"}
      responses: {"200": {$ref: "#/components/responses/thing"}}
  /write_r3/{name}:
    post:
      operationId: write_r3
      summary: Makes a thing.
      x-helve: {risk: R3, undo: "DELETE /things/{id}"}
      parameters: [$ref: "#/components/parameters/name"]
      requestBody: {$ref: "#/components/requestBodies/contents"}
      responses: {"200": {$ref: "#/components/responses/thing"}}
  /write_r4/{name}:
    post:
      operationId: write_r4
      summary: Makes a thing.
      x-helve: {risk: R4, undo: "DELETE /things/{id}"}
      parameters: [$ref: "#/components/parameters/name"]
      requestBody: {$ref: "#/components/requestBodies/contents"}
      responses: {"200": {$ref: "#/components/responses/thing"}}
  /idempotent_r2/{name}:
    post:
      operationId: idempotent_r2
      summary: Makes a thing.
      x-helve: {risk: R2, idempotent: true, undo: "DELETE /things/{id}"}
      parameters: [$ref: "#/components/parameters/name"]
      requestBody: {$ref: "#/components/requestBodies/contents"}
      responses: {"200": {$ref: "#/components/responses/thing"}}
  /idempotent_r3/{name}:
    post:
      operationId: idempotent_r3
      summary: Makes a thing.
      x-helve: {risk: R3, idempotent: true, undo: "DELETE /things/{id}"}
      parameters: [$ref: "#/components/parameters/name"]
      requestBody: {$ref: "#/components/requestBodies/contents"}
      responses: {"200": {$ref: "#/components/responses/thing"}}
components:
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
  requestBodies:
    contents:
      content:
        application/json:
          schema:
            type: object
            properties:
              text: {type: string}
              numbers: {type: array, items: {type: integer}}
  responses:
    thing:
      description: The thing.
      content:
        application/json:
          schema: {type: object, properties: {id: {type: string}}}
