openapi: 3.1.0
info: {title: Notes, version: "1"}
paths:
  /notes/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      operationId: getNote
      responses:
        "200":
          description: The note.
          content:
            application/json:
              schema: {type: object, properties: {id: {type: integer}, title: {type: string}}}
    patch:
      operationId: editNote
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {title: {type: string}}}
      responses: {"204": {description: It is changed.}}
    delete:
      operationId: deleteNote
      x-helve: {risk: R4}
      responses: {"204": {description: It is gone.}}
