openapi: 3.0.3
info:
  title: CRM
  version: "1"
servers:
  - url: http://127.0.0.1:8081
paths:
  /customers:
    get:
      operationId: listCustomers
      tags: [customers]
      summary: List customers
      description: Finds customers by a part of their name or email address, in order of name.
      parameters:
        - name: keyword
          in: query
          description: A part of the name or email address.
          schema: {type: string}
        - name: stage
          in: query
          description: Only customers at this stage.
          schema: {type: string, enum: [lead, active, churned]}
        - name: include_archived
          in: query
          description: Whether archived customers count.
          schema: {type: boolean, default: false}
        - $ref: "#/components/parameters/Page"
        - name: limit
          in: query
          description: The most customers on a page.
          schema: {type: integer, default: 20, minimum: 1, maximum: 100}
      responses:
        "200":
          description: One page of customers.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties:
                      items: {type: array, items: {$ref: "#/components/schemas/Customer"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createCustomer
      tags: [customers]
      summary: Add a customer, with its address
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewCustomer"}
      responses:
        "201": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Error"}
  /customers/{id}:
    parameters:
      - name: id
        in: path
        required: true
        description: The customer's id.
        schema: {type: integer}
    get:
      operationId: getCustomer
      tags: [customers]
      summary: Get one customer by id
      responses:
        "200": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Error"}
    patch:
      operationId: updateCustomer
      tags: [customers]
      summary: Edit a customer
      description: Changes the fields that are given, and leaves the others.
      x-helve: {before: "GET /customers/{args.id}", undo: restore}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CustomerChanges"}
      responses:
        "200": {$ref: "#/components/responses/Customer"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteCustomer
      tags: [customers]
      summary: Delete a customer
      description: Removes the customer and all its follow-ups for good.
      x-helve: {risk: R4, before: "GET /customers/{args.id}"}
      responses:
        "204": {description: The customer is gone.}
        default: {$ref: "#/components/responses/Error"}
  /followups:
    get:
      operationId: listFollowups
      tags: [followups]
      summary: Lists the follow-ups that are not canceled, oldest first.
      parameters:
        - name: customer_id
          in: query
          description: Only those about this customer.
          schema: {type: integer, minimum: 1}
        - $ref: "#/components/parameters/Page"
        - name: limit
          in: query
          description: The most follow-ups on a page.
          schema: {type: integer, default: 20, minimum: 1, maximum: 100}
      responses:
        "200":
          description: One page of follow-ups.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Page"
                  - properties:
                      items: {type: array, items: {$ref: "#/components/schemas/Followup"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: createFollowup
      tags: [followups]
      summary: Schedules a follow-up task about a customer.
      x-helve: {undo: "DELETE /followups/{id}"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewFollowup"}
      responses:
        "201":
          description: The follow-up.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Followup"}
        default: {$ref: "#/components/responses/Error"}
  /followups/batch:
    post:
      operationId: batchCreateFollowups
      tags: [followups]
      summary: "Schedules several follow-up tasks: all of them, or none."
      requestBody:
        required: true
        description: The follow-ups.
        content:
          application/json:
            schema: {type: array, minItems: 1, maxItems: 50, items: {$ref: "#/components/schemas/NewFollowup"}}
      responses:
        "201":
          description: The follow-ups, in the same order.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Followup"}}
        default: {$ref: "#/components/responses/Error"}
  /followups/{id}:
    delete:
      operationId: cancelFollowup
      tags: [followups]
      summary: Cancels a follow-up task. Canceling it again does no harm.
      parameters:
        - name: id
          in: path
          required: true
          description: The follow-up's id.
          schema: {type: integer}
      responses:
        "204": {description: The follow-up is canceled.}
        default: {$ref: "#/components/responses/Error"}
components:
  parameters:
    Page:
      name: page
      in: query
      description: The page, from 1.
      schema: {type: integer, default: 1, minimum: 1, maximum: 1000000}
  responses:
    Customer:
      description: The customer.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Customer"}
    Error:
      description: What went wrong.
      content:
        application/json:
          schema: {type: object, properties: {error: {type: string}}}
  schemas:
    Page:
      type: object
      properties:
        total: {type: integer}
        page: {type: integer}
        limit: {type: integer}
    NewCustomer:
      type: object
      required: [name, email, address]
      properties:
        name: {type: string, minLength: 1, maxLength: 120, description: The company's name.}
        email: {type: string, format: email, description: Where to write to.}
        stage: {type: string, enum: [lead, active, churned], default: lead, description: Says how far the relationship has come.}
        address:
          type: object
          description: Where the company is.
          required: [city, country]
          properties:
            street: {type: string, maxLength: 200, description: The street and number.}
            city: {type: string, minLength: 1, maxLength: 80, description: The city or town.}
            country: {type: string, minLength: 2, maxLength: 2, description: "A two-letter code, such as NL."}
    CustomerChanges:
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 120, description: The company's name.}
        email: {type: string, format: email, description: Where to write to.}
        stage: {type: string, enum: [lead, active, churned], description: Says how far the relationship has come.}
    Customer:
      allOf:
        - $ref: "#/components/schemas/NewCustomer"
        - properties:
            id: {type: integer}
            archived: {type: boolean}
    NewFollowup:
      type: object
      required: [customer_id, title]
      properties:
        customer_id: {type: integer, minimum: 1, description: The id of the customer that it is about.}
        title: {type: string, minLength: 1, maxLength: 120, description: Says what to do.}
        priority: {type: string, enum: [low, normal, high], default: normal, description: Says how urgent it is.}
        due: {type: string, format: date, description: The day by which to do it.}
    Followup:
      allOf:
        - $ref: "#/components/schemas/NewFollowup"
        - properties:
            id: {type: integer}
            owner: {type: string, description: The principal who scheduled it.}
