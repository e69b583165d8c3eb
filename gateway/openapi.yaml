openapi: 3.0.3
info:
  title: Helve gateway
  version: "1"
  description: Lists and calls governed tools, decides their operations, and reads the audit log.
servers: [{url: /}]
security: [{bearer: []}]
paths:
  /v1/tools:
    get:
      operationId: listTools
      summary: List or search the caller's tools
      parameters:
        - {name: select, in: query, description: "A selector, such as category=crm,risk<=R1.", schema: {type: string}}
        - {name: q, in: query, description: "Words to search for. The limit is then 20 by default.", schema: {type: string}}
        - {name: limit, in: query, description: The size of the page., schema: {type: integer, minimum: 1, maximum: 10000}}
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of tools.
          content:
            application/json:
              schema: {type: object, required: [tools], properties: {tools: {type: array, items: {$ref: "#/components/schemas/Tool"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/tools/{name}/call:
    post:
      operationId: callTool
      summary: Call a tool
      parameters:
        - {name: name, in: path, required: true, description: The tool's name., schema: {type: string}}
        - {name: Idempotency-Key, in: header, description: Makes a repeated write give the first one's outcome., schema: {type: string}}
        - {name: Helve-Conversation, in: header, description: Groups writes that can be undone together., schema: {type: string}}
      requestBody:
        description: The arguments.
        content: {application/json: {schema: {type: object}}}
      responses:
        "200":
          description: It ran.
          content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
        "202":
          description: It is stored as an operation, and has not ended.
          content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/operations:
    get:
      operationId: listOperations
      summary: List operations, newest first
      parameters:
        - {name: state, in: query, description: Only in these states., explode: false, schema: {type: array, items: {$ref: "#/components/schemas/State"}}}
        - {name: decidable, in: query, description: Only those that the caller may decide., schema: {type: boolean}}
        - {name: conversation, in: query, description: Only of this conversation., schema: {type: string}}
        - $ref: "#/components/parameters/principal"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses: &operations
        "200":
          description: Operations.
          content:
            application/json:
              schema: {type: object, required: [operations], properties: {operations: {type: array, items: {$ref: "#/components/schemas/Operation"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/operations/{id}:
    parameters: &id [{name: id, in: path, required: true, description: The operation's id., schema: {type: string}}]
    get:
      operationId: getOperation
      summary: Get an operation
      responses: &operation
        "200":
          description: The operation as it now is.
          content: {application/json: {schema: {$ref: "#/components/schemas/Operation"}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/operations/{id}/approve:
    parameters: *id
    post:
      operationId: approveOperation
      summary: Approve a pending operation
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                version: {$ref: "#/components/schemas/Version"}
                grant:
                  type: object
                  description: Also approves the later R3 calls of its principal to its tool.
                  properties:
                    for: {type: string, description: "How long, such as 30m or 8h. An hour by default, and 168h at most."}
                    uses: {type: integer, minimum: 1, description: How many calls. Any number by default.}
      responses: *operation
  /v1/operations/{id}/revise:
    parameters: *id
    post:
      operationId: reviseOperation
      summary: Replace a pending operation with one that has other arguments
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [arguments]
              properties:
                arguments: {type: object, description: 'All the arguments. A secret that is left as "[secret]" keeps its value.'}
                version: {$ref: "#/components/schemas/Version"}
      responses:
        "200":
          description: The new operation, which is pending.
          content: {application/json: {schema: {$ref: "#/components/schemas/Operation"}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/operations/{id}/deny:
    parameters: *id
    post:
      operationId: denyOperation
      summary: Deny a pending operation
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string, description: What the model is told.}
                version: {$ref: "#/components/schemas/Version"}
      responses: *operation
  /v1/operations/{id}/cancel:
    parameters: *id
    post:
      operationId: cancelOperation
      summary: Stop an operation that has not ended
      requestBody:
        content: {application/json: {schema: {type: object, properties: {version: {$ref: "#/components/schemas/Version"}}}}}
      responses: *operation
  /v1/operations/{id}/settle:
    parameters: *id
    post:
      operationId: settleOperation
      summary: Say whether an unknown operation or a failed undo took effect
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tookEffect]
              properties:
                tookEffect: {type: boolean, description: "What was found. After a failed undo, true means that the write has been taken back."}
                reason: {type: string, description: How it was found.}
                version: {$ref: "#/components/schemas/Version"}
      responses: *operation
  /v1/operations/{id}/undo:
    parameters: *id
    post:
      operationId: undoOperation
      summary: Begin to undo an operation
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                force: {type: boolean, description: Undo it although a check has failed. This can overwrite a later change.}
                version: {$ref: "#/components/schemas/Version"}
      responses: *operation
  /v1/operations/{id}/undo-conversation:
    parameters: *id
    get:
      operationId: planConversationUndo
      summary: List what an undo of its conversation would do, and do nothing
      responses:
        "200":
          description: The writes that still stand, newest first.
          content:
            application/json:
              schema: {type: object, required: [steps], properties: {steps: {$ref: "#/components/schemas/UndoSteps"}}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      operationId: undoConversation
      summary: Undo all the writes of its conversation, newest first, and wait for that
      responses:
        "200":
          description: All are undone. If one is refused, the answer is 409, and has the steps too.
          content:
            application/json:
              schema:
                type: object
                required: [operations, steps]
                properties:
                  operations: {type: array, items: {$ref: "#/components/schemas/Operation"}}
                  steps: {$ref: "#/components/schemas/UndoSteps"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/undos:
    post:
      operationId: startUndoJob
      summary: Begin to undo several operations, newest first
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [operations]
              properties:
                operations: {type: array, description: "Their ids, in any order.", minItems: 1, maxItems: 1000, items: {type: string}}
      responses:
        "202": &undoJob
          description: The job, which has ended when no step is waiting.
          content:
            application/json:
              schema: {type: object, required: [id, steps], properties: {id: {type: string}, steps: {$ref: "#/components/schemas/UndoSteps"}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/undos/{id}:
    get:
      operationId: getUndoJob
      summary: Report on each write of an undo job
      parameters: [{name: id, in: path, required: true, description: The job's id., schema: {type: string}}]
      responses:
        "200": *undoJob
        default: {$ref: "#/components/responses/Failure"}
  /v1/grants:
    get:
      operationId: listGrants
      summary: List the grants in force that the caller may revoke, newest first
      responses:
        "200":
          description: Grants.
          content: {application/json: {schema: {type: object, properties: {grants: {type: array, items: {$ref: "#/components/schemas/Grant"}}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/grants/{id}/revoke:
    post:
      operationId: revokeGrant
      summary: End a grant
      parameters: [{name: id, in: path, required: true, description: The grant's id., schema: {type: string}}]
      responses:
        "200":
          description: It has ended.
          content: {application/json: {schema: {type: object, properties: {revoked: {type: string}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/audit:
    get:
      operationId: listRecords
      summary: List audit records, newest first
      parameters:
        - $ref: "#/components/parameters/principal"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/operation"
        - $ref: "#/components/parameters/actor"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of records.
          content:
            application/json:
              schema: {type: object, required: [records], properties: {records: {type: array, items: {$ref: "#/components/schemas/Record"}}, next: {type: string}}}
        default: {$ref: "#/components/responses/Failure"}
  /readyz:
    get:
      operationId: getReadiness
      summary: Tell anyone whether this replica can use its database
      security: []
      responses:
        "200":
          description: The database answers, and this replica knows its format and has its key.
          content: {text/plain: {schema: {type: string}}}
        "503":
          description: It cannot use the database. Only the gateway's log says why.
          content: {text/plain: {schema: {type: string}}}
  /v1/status:
    get:
      operationId: getStatus
      summary: Tell an admin the state of each source, and how the last reload went
      responses:
        "200":
          description: The status of the replica that answers.
          content:
            application/json:
              schema:
                type: object
                required: [sources]
                properties:
                  sources:
                    type: array
                    items:
                      type: object
                      required: [name, state, tools]
                      properties:
                        name: {type: string}
                        state: {type: string, enum: [up, starting, down]}
                        tools: {type: integer, description: How many of its tools are listed.}
                        error: {type: string}
                  reload:
                    type: object
                    required: [at]
                    properties:
                      at: {type: string, format: date-time}
                      error: {type: string, description: Why the old configuration is still in force.}
                      warnings: {type: array, items: {type: string}}
  /v1/sessions:
    get:
      operationId: listSessions
      summary: List the console's sessions in the admin's tenant
      parameters:
        - {name: user, in: query, description: Only this person's., schema: {type: string}}
      responses:
        "200":
          description: The sessions, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [sessions]
                properties:
                  sessions:
                    type: array
                    items:
                      type: object
                      properties:
                        user: {type: string}
                        role: {type: string}
                        via: {type: string, description: The id of the token that was pasted or else "oidc".}
                        createdAt: {type: string, format: date-time}
                        expiresAt: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      operationId: endSessions
      summary: End a person's sessions, and withdraw their approvals and grants
      parameters:
        - {name: user, in: query, required: true, description: The person., schema: {type: string}}
      responses:
        "200":
          description: How many sessions there were.
          content: {application/json: {schema: {type: object, required: [ended], properties: {ended: {type: integer}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/audit/verify:
    get:
      operationId: verifyAudit
      summary: Verify the audit log
      parameters:
        - {name: head, in: query, description: An earlier head that must still be in it., schema: {type: string}}
      responses:
        "200":
          description: It is whole. A broken one gets 409.
          content: {application/json: {schema: {type: object, required: [head], properties: {head: {type: string}}}}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/audit/export:
    get:
      operationId: exportAudit
      summary: Export audit records as JSON Lines or CSV, oldest first
      parameters:
        - $ref: "#/components/parameters/principal"
        - $ref: "#/components/parameters/tool"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/operation"
        - $ref: "#/components/parameters/actor"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - {name: format, in: query, schema: {type: string, enum: [jsonl, csv], default: jsonl}}
      responses:
        "200": {description: One record to a line., content: {application/jsonl: {schema: {type: string}}, text/csv: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Failure"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    limit: {name: limit, in: query, description: The size of the page., schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    cursor: {name: cursor, in: query, description: The "next" of the page before., schema: {type: string}}
    principal: {name: principal, in: query, description: Only for this user., schema: {type: string}}
    tool: {name: tool, in: query, description: Only of this tool., schema: {type: string}}
    outcome: {name: outcome, in: query, description: Only with this outcome., schema: {type: string}}
    operation: {name: operation, in: query, description: Only of this operation., schema: {type: string}}
    actor: {name: actor, in: query, description: Only what this user or their agent did., schema: {type: string}}
    since: {name: since, in: query, description: Only from this date or time on. It is in UTC unless it names a zone., schema: {type: string}}
    until: {name: until, in: query, description: "Only up to the end of this day, minute or second.", schema: {type: string}}
  responses:
    Failure:
      description: A failure.
      content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
  schemas:
    Risk: {type: string, enum: [R0, R1, R2, R3, R4, R5]}
    State: {type: string, enum: [pending, approved, running, succeeded, failed, unknown, denied, expired, undoing, undone, undo_failed]}
    Version: {type: integer, description: The version that the person was shown. If the operation has another the answer is 409.}
    Preview:
      type: object
      required: [subject]
      properties:
        subject: {type: string, description: The action and what it acts on.}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        watched: {type: array, description: Other fields that must not move before it runs., items: {$ref: "#/components/schemas/Change"}}
        note: {type: string, description: What the preview lacks.}
        noUndo: {type: string, description: Why the write will have no undo.}
    Change:
      type: object
      required: [path]
      properties:
        path: {type: string, description: A JSON Pointer into what the write acts on.}
        before: {description: Its value now. It is absent if there is none or none is known., nullable: true}
        after: {description: The value that it gets., nullable: true}
        cut: {type: boolean, description: The values were too long to be shown whole.}
    UndoSteps:
      type: array
      items:
        type: object
        required: [operation, tool, outcome]
        properties:
          operation: {type: string}
          tool: {type: string}
          subject: {type: string}
          outcome: {type: string, enum: [waiting, undone, refused, left]}
          reason: {type: string, description: Why it is refused.}
    Note:
      type: object
      properties: {path: {type: string, description: A JSON Pointer into the arguments.}, message: {type: string}}
    Tool:
      type: object
      required: [name, inputSchema]
      properties:
        name: {type: string}
        title: {type: string}
        description: {type: string}
        inputSchema: {type: object}
        outputSchema: {type: object}
        metadata: {type: object}
        risk: {$ref: "#/components/schemas/Risk"}
        undoable: {type: boolean}
        previewed: {type: boolean}
        idempotent: {type: boolean}
        background: {type: boolean}
    Answer:
      type: object
      properties:
        result: {description: "The tool's JSON, or else its text."}
        content: {type: array, description: The parts of a result that has media., items: {type: object}}
        notes: {type: array, description: "What a model should read beside the result, such as that there is another page.", items: {type: string}}
        message: {type: string, description: What to tell a model about a call that has not ended.}
        repairs: {type: array, items: {$ref: "#/components/schemas/Note"}}
        operation: {$ref: "#/components/schemas/Operation"}
        failure:
          type: object
          required: [code, message]
          properties: {code: {type: string}, message: {type: string}, problems: {type: array, items: {$ref: "#/components/schemas/Note"}}}
    Operation:
      type: object
      required: [id, state]
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/State"}
        seq: {type: integer}
        version: {type: integer, description: It grows with each change.}
        preview: {$ref: "#/components/schemas/Preview"}
        supersededBy: {type: string, description: The operation that took its place when a person edited it.}
        tool: {type: string}
        arguments: {type: object, description: "Exactly what runs, with secrets masked."}
        risk: {$ref: "#/components/schemas/Risk"}
        principal: {type: object, properties: {id: {type: string}, roles: {type: array, items: {type: string}}, attributes: {type: object}}}
        conversation: {type: string}
        tenant: {type: string}
        approvers: {type: array, items: {type: string}, description: "For each rule that names groups, those groups with commas between them."}
        notSelf: {type: boolean, description: Its principal may not approve it.}
        approvals:
          type: array
          items: {type: object, properties: {by: {type: string}, at: {type: string, format: date-time}, groups: {type: string}, grant: {type: string}}}
        granted: {type: string, description: The id of the grant that was given along with its approval.}
        undoable: {type: boolean}
        reason: {type: string}
        result: {type: string, description: The start of what the tool returned.}
        progress: {type: object, properties: {done: {type: number}, total: {type: number}, message: {type: string}}}
        link: {type: string}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
    Grant:
      type: object
      required: [id, principal, tool, by, used, expiresAt]
      properties:
        id: {type: string}
        principal: {type: string}
        tenant: {type: string}
        tool: {type: string}
        by: {type: string}
        operation: {type: string, description: The one that was approved along with it.}
        uses: {type: integer, description: How many calls it covers. It is absent for any number.}
        used: {type: integer}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
    Record:
      type: object
      required: [seq, at, kind, outcome, mac]
      properties:
        seq: {type: integer}
        at: {type: string, format: date-time}
        kind: {type: string}
        outcome: {type: string}
        actor: {type: string}
        principal: {type: string}
        tool: {type: string}
        risk: {type: string}
        operation: {type: string}
        conversation: {type: string}
        callId: {type: string}
        arguments: {type: string}
        detail: {type: string}
        repairs: {type: integer}
        durationNs: {type: integer}
        mac: {type: string}
        damaged: {type: boolean, description: Its time or another number cannot be read.}
