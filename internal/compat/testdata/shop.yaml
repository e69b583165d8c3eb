# Never edit this file: the HTTP fixtures hold stored calls to its tools.
openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example/v1"}]
paths:
  /customers:
    get:
      operationId: findCustomers
      parameters:
        - {name: text, in: query, required: true, schema: {type: string}}
  /customers/{id}/refunds:
    post:
      operationId: refund
      x-helve: {risk: R4}
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/Payment"}
  /orders:
    post:
      operationId: placeOrder
      x-helve: {undo: "DELETE /orders/{id}"}
      parameters:
        - {name: X-Tenant, in: header, required: true, schema: {type: string}}
        - {name: notify, in: query, explode: false, schema: {type: array, items: {type: string}}}
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Payment"
                - required: [item, recipient]
                  properties:
                    item: {type: string}
                    recipient: {type: string}
                    note: {type: string, nullable: true}
components:
  schemas:
    Payment:
      type: object
      required: [cents, pin]
      properties:
        cents: {type: integer, format: int64}
        pin: {type: string, format: password}
