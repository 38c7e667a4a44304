openapi: 3.1.0
info:
  title: Lakelet
  version: 0.2.0
  summary: The API behind the portal, on AWS and under `lakelet up`.
  description: >-
    Each operation's `x-role` is the least role that may call it; viewer < analyst < admin. Times are ISO 8601 in UTC.
    A field without a value is left out. A request's body is JSON of at most 1 MB.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /api
security:
  - bearer: []

paths:
  /config:
    get:
      operationId: getConfig
      summary: How to sign in.
      x-role: none
      security: []
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Config'}}}
        default: {$ref: '#/components/responses/Error'}
  /me:
    get:
      operationId: getMe
      summary: Who is calling.
      x-role: viewer
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Caller'}}}
        default: {$ref: '#/components/responses/Error'}
  /status:
    get:
      operationId: getStatus
      summary: What needs attention.
      x-role: viewer
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Status'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables:
    get:
      operationId: listTables
      summary: A page of tables. Those closed to the caller come without columns or description.
      x-role: viewer
      parameters:
        - name: q
          in: query
          description: Words that must all be in its name, its description, or its columns' names, original names or comments.
          schema: {type: string}
        - {name: zone, in: query, schema: {type: string, enum: [raw, trusted, refined]}}
        - {name: schema, in: query, schema: {type: string}}
        - name: sort
          in: query
          description: A minus reverses it. Without this, tables whose names hold the words come first.
          schema:
            type: string
            enum: [name, zone, rows, bytes, versions, updatedAt, -name, -zone, -rows, -bytes, -versions, -updatedAt]
        - {$ref: '#/components/parameters/page'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/TableList'}}}
        default: {$ref: '#/components/responses/Error'}
  /names:
    get:
      operationId: listNames
      summary: The name of every table.
      x-role: viewer
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Names'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}:
    get:
      operationId: getTable
      summary: One table.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Table'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}/history:
    get:
      operationId: getHistory
      summary: A table's versions, newest first.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/History'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}/lineage:
    get:
      operationId: getTrail
      summary: What a table or one of its columns comes from, and what it feeds.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
        - {name: column, in: query, schema: {type: string}, description: "Follows this column's values. The columns of tables that are closed to the caller are left out."}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Trail'}}}
        default: {$ref: '#/components/responses/Error'}
  /lineage:
    get:
      operationId: getLineage
      summary: Which tables each transformation reads.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/page'}
        - {$ref: '#/components/parameters/most'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Lineage'}}}
        default: {$ref: '#/components/responses/Error'}
  /validate:
    post:
      operationId: validate
      summary: A statement's columns, inputs, cost and advice. It scans nothing. An invalid one gets 400.
      x-role: viewer
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ValidateRequest'}}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Validation'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations:
    get:
      operationId: listTransformations
      summary: The transformations, without their SQL.
      x-role: viewer
      parameters:
        - {name: q, in: query, description: A part of its table's name or of its owner's., schema: {type: string}}
        - name: only
          in: query
          description: The caller's own, or those that have failed, are held or are behind.
          schema: {type: string, enum: [mine, stuck]}
        - name: sort
          in: query
          description: A minus reverses it.
          schema:
            type: string
            enum: [table, state, nextRunAt, owner, savedAt, -table, -state, -nextRunAt, -owner, -savedAt]
        - {$ref: '#/components/parameters/page'}
        - {$ref: '#/components/parameters/most'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/TransformationList'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}:
    get:
      operationId: getTransformation
      summary: One transformation, with its SQL and options.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/TransformationDetail'}}}
        default: {$ref: '#/components/responses/Error'}
    put:
      operationId: saveTransformation
      summary: Submits a transformation, or edits one as its owner or an admin. A stale revision gets 409.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/SaveRequest'}}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Saved'}}}
        default: {$ref: '#/components/responses/Error'}
    delete:
      operationId: removeTransformation
      summary: Removes a transformation, as its owner or an admin. Its table stays.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
        - {$ref: '#/components/parameters/revision'}
      responses:
        '204':
          description: Done
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}/pause:
    post:
      operationId: pauseTransformation
      summary: Stops it from starting by itself. For its owner or an admin.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Transformation'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}/resume:
    post:
      operationId: resumeTransformation
      summary: Ends a pause. For its owner or an admin.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Transformation'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}/runs:
    post:
      operationId: runTransformation
      summary: Queues a run. For its owner or an admin.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/RunOptions'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/RunId'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}/owner:
    put:
      operationId: reassignTransformation
      summary: Gives it another owner.
      x-role: admin
      parameters:
        - {$ref: '#/components/parameters/table'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Owner'}}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Transformation'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}/file:
    get:
      operationId: exportTransformation
      summary: The file that `lakelet apply` takes for it.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/File'}}}
        default: {$ref: '#/components/responses/Error'}
  /transformations/{table}/preview:
    post:
      operationId: startPreview
      summary: Builds an edit and all that runs on its change off to the side, and saves nothing. A caller who has one running gets 429.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/SaveRequest'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/Preview'}}}
        default: {$ref: '#/components/responses/Error'}
  /previews/{id}:
    get:
      operationId: getPreview
      summary: What a preview has found so far. For its author or an admin. Its id is also its run's, by which it is cancelled.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Preview'}}}
        default: {$ref: '#/components/responses/Error'}
  /previews/{id}/queries:
    post:
      operationId: startPreviewQuery
      summary: Starts a read-only statement on the lake as the preview would leave it. It is followed as any query is.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/id'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/QueryRequest'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/Query'}}}
        default: {$ref: '#/components/responses/Error'}
  /previews/{id}/apply:
    post:
      operationId: applyPreview
      summary: Saves the edit if no table fails that blocks it, with the preview's rows if they are still current. A stale revision gets 409.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/RunId'}}}
        default: {$ref: '#/components/responses/Error'}
  /sources:
    get:
      operationId: listSources
      summary: The sources by name, each with its lag and its last loads.
      x-role: viewer
      parameters:
        - {name: after, in: query, description: The last answer's next., schema: {type: string}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/SourceList'}}}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}/pull:
    post:
      operationId: pullSource
      summary: >-
        Runs the source's pull definitions now, or one of them, for a caller who may read its schema. One that is under way
        is joined. A source without one gets 409.
      x-role: analyst
      parameters:
        - {name: source, in: path, required: true, schema: {type: string}, example: shop}
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/PullRequest'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/StartedPulls'}}}
        default: {$ref: '#/components/responses/Error'}
  /runs:
    get:
      operationId: listRuns
      summary: Runs, newest first. A page is short and still has a next one only after 50,000 runs have been passed over.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/subject'}
        - {name: q, in: query, description: Part of the name of its subject or of a table that it changed., schema: {type: string}}
        - {name: kind, in: query, description: Such as ingest or transform., schema: {type: string}}
        - {name: status, in: query, schema: {type: string, enum: [running, succeeded, failed, cancelled]}}
        - {$ref: '#/components/parameters/before'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/RunList'}}}
        default: {$ref: '#/components/responses/Error'}
  /runs/{id}:
    get:
      operationId: getRun
      summary: A run's report, checks and timeline.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/RunDetail'}}}
        default: {$ref: '#/components/responses/Error'}
  /runs/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Cancels a run, as its transformation's owner or an admin.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Error'}
  /queries:
    post:
      operationId: startQuery
      summary: Starts a read-only statement. A caller who has 5 running gets 429.
      x-role: viewer
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/QueryRequest'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/Query'}}}
        default: {$ref: '#/components/responses/Error'}
  /queries/{id}:
    get:
      operationId: getQuery
      summary: A query's state. For its author or an admin.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Query'}}}
        default: {$ref: '#/components/responses/Error'}
  /queries/{id}/rows:
    get:
      operationId: getRows
      summary: A page of the rows of a query that has succeeded.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/id'}
        - {$ref: '#/components/parameters/page'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Rows'}}}
        default: {$ref: '#/components/responses/Error'}
  /queries/{id}/csv:
    get:
      operationId: getCsv
      summary: The same as CSV in which no cell is a formula. The pages' texts, joined, are the file.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/id'}
        - {$ref: '#/components/parameters/page'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/CsvPage'}}}
        default: {$ref: '#/components/responses/Error'}
  /queries/{id}/cancel:
    post:
      operationId: cancelQuery
      summary: Stops a query.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '204':
          description: Done
        default: {$ref: '#/components/responses/Error'}
  /costs:
    get:
      operationId: getCosts
      summary: The bytes that transformations and queries through this API have scanned.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/days'}
        - name: month
          in: query
          description: In place of days, a month in UTC that began in the last 90 days, such as 2026-03.
          schema: {type: string}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Costs'}}}
        default: {$ref: '#/components/responses/Error'}
  /uploads:
    post:
      operationId: createUpload
      summary: An address to send one file to. A dump needs an admin, and so does someone else's table.
      x-role: analyst
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UploadRequest'}}}
      responses:
        '201':
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/UploadLink'}}}
        default: {$ref: '#/components/responses/Error'}
  /uploads/{id}:
    get:
      operationId: getUpload
      summary: Whether the file has arrived, and which run it started.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Upload'}}}
        default: {$ref: '#/components/responses/Error'}
  /upload-choices:
    get:
      operationId: getUploadChoices
      summary: The files that an upload would take out of its table. It refuses what the upload would.
      x-role: analyst
      parameters:
        - {name: source, in: query, required: true, schema: {type: string}}
        - {name: table, in: query, required: true, schema: {type: string}}
        - {name: fileName, in: query, required: true, schema: {type: string}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/UploadChoices'}}}
        default: {$ref: '#/components/responses/Error'}
  /dry-runs:
    post:
      operationId: createDryRun
      summary: An address for a file of at most 50 MB, which is read as a load would read it, and deleted.
      x-role: analyst
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UploadRequest'}}}
      responses:
        '201':
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/UploadLink'}}}
        default: {$ref: '#/components/responses/Error'}
  /dry-runs/{id}:
    get:
      operationId: getDryRun
      summary: What that file would load as, or why it would not. Both are missing until it has been read.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/DryRun'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}/keeper:
    get:
      operationId: getKeeper
      summary: Who, besides admins, may withdraw a table's files and restore its versions.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Keeper'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}/files:
    get:
      operationId: listFiles
      summary: The files that a table is made of, and those of its other worksheets.
      x-role: viewer
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/FileList'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}/withdrawals:
    post:
      operationId: withdrawFile
      summary: Takes a file's rows out, as the table's keeper or an admin. The run's record appears a moment later.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Withdrawal'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/RunId'}}}
        default: {$ref: '#/components/responses/Error'}
  /tables/{table}/restore:
    post:
      operationId: restoreVersion
      summary: Gives a table a new version that equals an earlier one, as its keeper or an admin.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Restoration'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/RunId'}}}
        default: {$ref: '#/components/responses/Error'}
  /names/{table}:
    get:
      operationId: getName
      summary: Whether a name is free for a new transformation.
      x-role: analyst
      parameters:
        - {$ref: '#/components/parameters/table'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Name'}}}
        default: {$ref: '#/components/responses/Error'}
  /draft-queries:
    post:
      operationId: startDraftQuery
      summary: Starts a query for a draft's first 100 rows, in its order. A table that is not built yet counts as empty.
      x-role: analyst
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/DraftQueryRequest'}}}
      responses:
        '202':
          description: Started
          content: {application/json: {schema: {$ref: '#/components/schemas/Query'}}}
        default: {$ref: '#/components/responses/Error'}
  /access:
    get:
      operationId: listAccess
      summary: Who may read each schema.
      x-role: admin
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/AccessList'}}}
        default: {$ref: '#/components/responses/Error'}
  /access/{schema}:
    put:
      operationId: setAccess
      summary: Sets who may read a schema. A stale revision gets 409.
      description: >-
        A role above the schema's usual one closes it, and with it every table made from it, now or later, except those
        in keepOpen.
      x-role: admin
      parameters:
        - {$ref: '#/components/parameters/schema'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AccessRequest'}}}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/Access'}}}
        default: {$ref: '#/components/responses/Error'}
  /access/{schema}/derived:
    get:
      operationId: listDerived
      summary: The tables of other schemas that are made from this one's, which closing it would close.
      x-role: admin
      parameters:
        - {$ref: '#/components/parameters/schema'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/DerivedList'}}}
        default: {$ref: '#/components/responses/Error'}
  /audit:
    get:
      operationId: listAudit
      summary: Who did what, newest first.
      x-role: admin
      parameters:
        - {$ref: '#/components/parameters/before'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200':
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/AuditList'}}}
        default: {$ref: '#/components/responses/Error'}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: On AWS, Cognito's ID token. On a laptop, the token in the link that `lakelet up` prints.
  parameters:
    table: {name: table, in: path, required: true, schema: {type: string}, example: trusted.payments}
    schema: {name: schema, in: path, required: true, schema: {type: string}, example: raw_shop}
    id: {name: id, in: path, required: true, schema: {type: string}}
    revision: {name: revision, in: query, required: true, schema: {type: integer}}
    subject: {name: subject, in: query, description: A table or a schema., schema: {type: string}}
    before: {name: before, in: query, description: The last answer's next., schema: {type: string}}
    page: {name: page, in: query, description: The last answer's next., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    most:
      name: limit
      in: query
      description: Of transformations. Without it, a page has as many as fit 2.9 MB.
      schema: {type: integer, minimum: 1, maximum: 1000}
    days: {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 90, default: 30}}
  responses:
    Error:
      description: >-
        400 for a mistake in the request or its SQL, 401 without a sign-in, 403 without the right, 404, 405,
        409 for an edit that another has overtaken, 413 for too large a body, 503 when trying again will help.
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
  schemas:
    Error:
      type: object
      required: [message]
      properties:
        message: {type: string}
        field: {type: string, description: "The part of the request that is at fault, such as sql or options.checks.2."}
        line: {type: integer, description: "In the SQL that was sent, from 1."}
        column: {type: integer}
    Config:
      type: object
      required: [auth]
      properties:
        auth: {type: string, enum: [token, cognito]}
        domain:
          type: string
          description: Cognito's origin, under which /oauth2/authorize, /oauth2/token and /logout lie.
        clientId: {type: string}
        scope: {type: string}
    Role: {type: string, enum: [viewer, analyst, admin]}
    Caller:
      type: object
      required: [name, role]
      properties:
        name: {type: string}
        role: {$ref: '#/components/schemas/Role'}
    Status:
      type: object
      required: [problems, total]
      properties:
        problems: {type: array, items: {$ref: '#/components/schemas/Problem'}, description: "The first 500."}
        total: {type: integer}
    Problem:
      type: object
      required: [kind, subject, message, since, affected]
      properties:
        kind:
          type: string
          enum: [failed-run, check-warning, stale-table, late-source, unreadable-table, absent-table, shrunken-table,
                 missing-key, closed-table, retyped-column, stored-secret, unmasked-history, unmatched-rule, new-table, new-column]
        subject: {type: string, description: "A table or a schema."}
        message: {type: string}
        since: {type: string, format: date-time}
        runId: {type: string}
        owner: {type: string}
        affected: {type: array, items: {type: string}, description: "Up to 100 transformations that read it."}
    TableList:
      type: object
      required: [tables, total, zones]
      properties:
        tables: {type: array, items: {$ref: '#/components/schemas/Table'}}
        next: {type: string}
        total: {type: integer, description: "On all pages."}
        zones:
          type: array
          items: {$ref: '#/components/schemas/ZoneTotal'}
          description: Of all that q and schema choose, whichever zone was asked for.
    ZoneTotal:
      type: object
      required: [zone, tables, rows, bytes]
      properties:
        zone: {type: string, enum: [raw, trusted, refined]}
        tables: {type: integer}
        rows: {type: integer}
        bytes: {type: integer}
    Names:
      type: object
      required: [schemas]
      properties:
        schemas:
          type: object
          description: Each schema's tables.
          additionalProperties: {type: array, items: {type: string}}
    Table:
      type: object
      required: [name, zone, readable, managed, view, columns, primaryKey, partitionBy, versions]
      properties:
        name: {type: string}
        zone: {type: string, enum: [raw, trusted, refined]}
        readable: {type: boolean, description: "Whether the caller may read its rows."}
        closedWith:
          type: array
          items: {type: string}
          description: The closed schemas that it is made from, whose rules hold for it too. Not in a list of tables.
        managed: {type: boolean, description: "False for what another tool keeps."}
        view: {type: boolean, description: "A view that a transformation keeps. It has no rows or versions of its own."}
        origin: {$ref: '#/components/schemas/Origin'}
        description: {type: string}
        columns: {type: array, items: {$ref: '#/components/schemas/TableColumn'}}
        primaryKey: {type: array, items: {type: string}}
        partitionBy: {type: array, items: {type: string}}
        rows: {type: integer}
        bytes: {type: integer}
        versions: {type: integer}
        version: {type: string, description: "The current one."}
        updatedAt: {type: string, format: date-time}
        absent: {type: string, description: "Why it is no longer kept up to date."}
        unreadable: {type: string, description: "Why no more than its name is known."}
        behind: {type: string, description: "Why it is older than its inputs or its source. Missing if it is not."}
        nextRunAt: {type: string, format: date-time, description: "When a schedule next builds or pulls it."}
        asOf: {type: string, format: date-time, description: "When a pull last found its database to be as it is."}
        lagSeconds: {type: integer}
        matches: {type: array, items: {type: string}, description: "The columns in which a search found its words."}
    Origin:
      type: object
      required: [schema, table]
      properties:
        schema: {type: string}
        table: {type: string}
    TableColumn:
      type: object
      required: [name, type, origin]
      properties:
        name: {type: string}
        type: {type: string}
        origin: {type: string}
        comment: {type: string}
    History:
      type: object
      required: [versions]
      properties:
        versions: {type: array, items: {$ref: '#/components/schemas/Version'}}
    Version:
      type: object
      required: [version, at, rows, bytes]
      properties:
        version: {type: string, description: "What FOR VERSION AS OF takes."}
        at: {type: string, format: date-time}
        rows: {type: integer}
        bytes: {type: integer}
        run: {type: string}
    Trail:
      type: object
      description: Each name is schema.table, or schema.table.column if a column was asked for.
      required: [upstream, downstream, steps]
      properties:
        upstream: {type: array, items: {type: string}}
        downstream: {type: array, items: {type: string}}
        steps: {type: array, items: {$ref: '#/components/schemas/TrailStep'}}
    TrailStep:
      type: object
      required: [to, from, unsure]
      properties:
        to: {type: string}
        from: {type: array, items: {type: string}}
        expression: {type: string}
        unsure: {type: boolean, description: "Its SQL could not be followed, so it counts as made from all that the SQL reads."}
    Lineage:
      type: object
      required: [edges, failed]
      properties:
        failed: {type: array, items: {type: string}, description: "Those of the tables that its edges lead to whose last run failed."}
        next: {type: string}
        edges: {type: array, items: {$ref: '#/components/schemas/Edge'}}
    Edge:
      type: object
      required: [from, to, check]
      properties:
        check: {type: boolean, description: "Whether only a check reads it, and no row comes from there."}
        from: {type: string}
        to: {type: string}
    Column:
      type: object
      required: [name, type]
      properties:
        name: {type: string}
        type: {type: string}
    RunOptions:
      type: object
      properties:
        fullRefresh: {type: boolean, description: Builds the table as if it were empty.}
        where: {type: string, description: "With fullRefresh, an SQL condition: only the rows that meet it are rebuilt."}
    Options:
      type: object
      description: The keys of a transformation file's header.
      properties:
        description: {type: string}
        mode: {type: string, enum: [refresh, append, merge, replace-partitions, history, view]}
        columns: {type: object, additionalProperties: {type: string}, description: "Comments, by column."}
        key: {type: array, items: {type: string}}
        when_edited: {type: string, enum: [rebuild, keep-rows], description: What an edit does to the rows that the table keeps.}
        renamed_from: {type: string, description: The table's former name. Only an applied folder moves a table.}
        partition_by: {type: array, items: {type: string}}
        schedule: {$ref: '#/components/schemas/Schedule'}
        at_most_every: {type: string, description: "How often it follows its inputs at most, such as 1 hour."}
        max_scan: {type: string, description: "Such as 10 GB."}
        checks: {type: array, items: {$ref: '#/components/schemas/Check'}}
        tests: {type: array, items: {$ref: '#/components/schemas/UnitTest'}}
    Cron:
      type: object
      required: [cron]
      properties:
        cron: {type: string}
        timezone: {type: string}
    Check:
      type: object
      description: One check, so exactly one of the keys up to sql, and any of those after it.
      properties:
        unique: {type: array, items: {type: string}}
        not_null: {type: array, items: {type: string}}
        accepted_values: {$ref: '#/components/schemas/AcceptedValues'}
        references: {$ref: '#/components/schemas/References'}
        row_count: {$ref: '#/components/schemas/RowCount'}
        fresh: {$ref: '#/components/schemas/Fresh'}
        expression: {type: string}
        sql: {type: string, description: "A SELECT of the failing rows."}
        name: {type: string}
        severity: {type: string, enum: [error, warn]}
        where: {type: string, description: "The condition for the rows that it looks at."}
        allow:
          description: How many rows may fail, or a percentage such as 0.5%.
          oneOf: [{type: integer}, {type: string}]
    UnitTest:
      type: object
      required: [name, expect]
      properties:
        name: {type: string}
        given:
          type: object
          description: Rows for each table, by its name.
          additionalProperties: {type: array, items: {$ref: '#/components/schemas/Row'}}
        expect: {type: array, items: {$ref: '#/components/schemas/Row'}}
    AcceptedValues:
      type: object
      required: [column, values]
      properties:
        column: {type: string}
        values: {type: array, items: {type: string}}
    References:
      type: object
      required: [column, table, to]
      properties:
        column: {type: string}
        table: {type: string}
        to: {type: string}
    RowCount:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
    Fresh:
      type: object
      required: [column, within]
      properties:
        column: {type: string}
        within: {type: string, description: "Such as 2 days."}
    ValidateRequest:
      type: object
      required: [sql]
      properties:
        sql: {type: string}
        table: {type: string, description: "With it, the rules of that table's zone apply."}
        options:
          $ref: '#/components/schemas/Options'
          description: With neither this nor a table, the statement is judged as a query.
    Validation:
      type: object
      required: [columns, reads, scan]
      properties:
        columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
        reads: {type: array, items: {type: string}}
        scan: {$ref: '#/components/schemas/Review'}
        parts:
          type: object
          description: Of a transformation, its SQL without a header and its options, as they would be stored.
          required: [sql, options]
          properties:
            sql: {type: string}
            options: {$ref: '#/components/schemas/Options'}
    Review:
      type: object
      required: [scanBytes, dollarsPerRun, tables, unmeasured, advice]
      properties:
        scanBytes: {type: integer}
        dollarsPerRun: {type: number}
        runsPerMonth: {type: number}
        dollarsPerMonth: {type: number}
        tables: {type: array, items: {$ref: '#/components/schemas/TableScan'}}
        unmeasured: {type: array, items: {type: string}}
        advice: {type: array, items: {$ref: '#/components/schemas/Advice'}}
    TableScan:
      type: object
      required: [table, bytes, totalBytes, files, totalFiles, columns, totalColumns]
      properties:
        table: {type: string}
        bytes: {type: integer}
        totalBytes: {type: integer}
        files: {type: integer}
        totalFiles: {type: integer}
        columns: {type: integer}
        totalColumns: {type: integer}
    Advice:
      type: object
      required: [rule, line, column, message, savedBytes, saving, rewrite]
      properties:
        rule: {type: string}
        line: {type: integer}
        column: {type: integer}
        message: {type: string}
        savedBytes: {type: integer}
        saving: {type: string}
        rewrite: {type: string}
        edit: {$ref: '#/components/schemas/Edit'}
    Edit:
      type: object
      required: [line, column, replaces, text, sameResult]
      properties:
        line: {type: integer}
        column: {type: integer}
        replaces: {type: string}
        text: {type: string}
        sameResult: {type: boolean}
    TransformationList:
      type: object
      required: [transformations, total]
      properties:
        total: {type: integer, description: "On all pages."}
        next: {type: string}
        transformations: {type: array, items: {$ref: '#/components/schemas/Transformation'}}
    Transformation:
      type: object
      required: [table, owner, origin, paused, revision, savedAt, trigger, reads, onlyChecked, state, operable, editable]
      properties:
        table: {type: string}
        owner: {type: string}
        origin: {type: string, enum: [git, portal]}
        paused: {type: boolean}
        revision: {type: integer}
        savedAt: {type: string, format: date-time}
        trigger: {type: string, enum: [on-change, after-all, manual, cron]}
        reads: {type: array, items: {type: string}}
        onlyChecked: {type: array, items: {type: string}, description: "Those of its reads that only a check reads."}
        state: {type: string, enum: [up-to-date, behind, running, waiting, held, failed, paused]}
        behind: {type: string, description: "Why it is older than its inputs or its source. Missing if it is not."}
        nextRunAt: {type: string, format: date-time, description: "When a schedule next builds or pulls it."}
        reason: {type: string, description: "Why it waits or is held."}
        runId: {type: string, description: "Its latest run, which may still be queued."}
        operable: {type: boolean, description: "Whether the caller may run and pause it."}
        editable: {type: boolean, description: "Whether the caller may edit and remove it."}
    TransformationDetail:
      type: object
      required: [transformation, sql, options]
      properties:
        transformation: {$ref: '#/components/schemas/Transformation'}
        sql: {type: string}
        options: {$ref: '#/components/schemas/Options'}
        lastRun: {$ref: '#/components/schemas/Run'}
    SaveRequest:
      type: object
      required: [sql, revision]
      properties:
        sql: {type: string}
        options:
          $ref: '#/components/schemas/Options'
          description: Without it, the SQL may begin with a header of its own.
        revision: {type: integer, description: "The one that the edit began from, or 0 for a new transformation."}
        onlyIfFree: {type: boolean, description: "Answers 409 if a new transformation would replace a table."}
    Saved:
      type: object
      required: [transformation]
      properties:
        transformation: {$ref: '#/components/schemas/Transformation'}
        runId: {type: string, description: "Its latest run. There is none while it waits for its inputs."}
    RunId:
      type: object
      required: [runId]
      properties:
        runId: {type: string}
    Owner:
      type: object
      required: [owner]
      properties:
        owner: {type: string}
    File:
      type: object
      required: [path, text]
      properties:
        path: {type: string}
        text: {type: string}
    SourceList:
      type: object
      required: [sources]
      properties:
        sources: {type: array, items: {$ref: '#/components/schemas/Source'}}
        next: {type: string}
    Source:
      type: object
      required: [name, schema, loads, pulls, closed]
      properties:
        name: {type: string}
        schema: {type: string}
        asOf: {type: string, format: date-time, description: "When the database was as its stalest table has it. Not for files."}
        lagSeconds: {type: integer}
        loads:
          type: array
          description: The newest, and up to four before it that are 45 minutes or more apart.
          items: {$ref: '#/components/schemas/SourceLoad'}
        pulls: {type: array, items: {$ref: '#/components/schemas/SourcePull'}}
        closed:
          type: array
          description: New tables that the pull's user may not read. Empty if the schema is closed to the caller.
          items: {$ref: '#/components/schemas/ClosedTable'}
    SourceLoad:
      type: object
      required: [run, at]
      properties:
        run: {type: string}
        at: {type: string, format: date-time}
    SourcePull:
      type: object
      required: [definition]
      properties:
        definition: {type: string}
        schedule: {type: string, description: "Such as every 5 minutes, or 0 3 * * * UTC."}
    ClosedTable:
      type: object
      required: [table, remedy, since]
      properties:
        table: {type: string}
        remedy: {type: string}
        since: {type: string, format: date-time}
    PullRequest:
      type: object
      properties:
        definition: {type: string}
    StartedPulls:
      type: object
      required: [runs]
      properties:
        runs: {type: array, items: {type: string}, description: "Their records appear a moment later."}
    RunList:
      type: object
      required: [runs]
      properties:
        runs: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next: {type: string}
    Run:
      type: object
      required: [id, kind, subject, status, phase, attempt, startedAt, restricted, cancellable]
      properties:
        id: {type: string}
        kind: {type: string}
        subject: {type: string}
        input: {type: string}
        status: {type: string, enum: [running, succeeded, failed, cancelled]}
        phase: {type: string, description: "What it is doing or did last, such as queued or converting."}
        attempt: {type: integer}
        startedAt: {type: string, format: date-time}
        endedAt: {type: string, format: date-time}
        error: {type: string}
        scannedBytes: {type: integer}
        owner: {type: string}
        restricted:
          type: boolean
          description: Whether all that could quote rows is left out, because the caller may not read them.
        cancellable: {type: boolean}
    RunDetail:
      type: object
      required: [run, tables, notes, checks, steps]
      properties:
        run: {$ref: '#/components/schemas/Run'}
        progress: {$ref: '#/components/schemas/Progress'}
        tables: {type: array, items: {$ref: '#/components/schemas/RunTable'}}
        unlisted:
          type: object
          description: By outcome, how many more tables a big load did not write.
          additionalProperties: {type: integer}
        notes: {type: array, items: {type: string}}
        checks: {type: array, items: {$ref: '#/components/schemas/CheckResult'}}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}}
    Progress:
      type: object
      required: [done, total]
      properties:
        done: {type: integer}
        total: {type: integer}
    RunTable:
      type: object
      required: [name, outcome, rows, changes, notes]
      properties:
        name: {type: string}
        outcome: {type: string, enum: [created, updated, unchanged, absent, skipped]}
        rows: {type: integer, description: "In the whole table afterwards."}
        written: {type: integer, description: "How many of them a transformation's run wrote."}
        version: {type: string}
        changes: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}}
    CheckResult:
      type: object
      required: [check, failures, sample, outcome, allowed]
      properties:
        check: {type: string}
        failures: {type: integer}
        outcome: {type: string, enum: [passed, warned, failed]}
        allowed: {type: integer, description: "How many failures it may have and still pass."}
        freshUntil: {type: string, format: date-time, description: "When a fresh check fails, unless newer rows come."}
        sample:
          type: array
          items: {$ref: '#/components/schemas/Row'}
          description: A few failing rows, each value as text.
    Step:
      type: object
      required: [phase, index, startedAt, endedAt, rows, bytes]
      properties:
        phase: {type: string}
        index: {type: integer}
        startedAt: {type: string, format: date-time}
        endedAt: {type: string, format: date-time}
        rows: {type: integer}
        bytes: {type: integer}
    Preview:
      type: object
      required: [id, state, tables]
      properties:
        id: {type: string}
        state: {type: string, enum: [running, passed, failed]}
        error: {type: string, description: "Why it could not be built at all."}
        estimatedBytes: {type: integer}
        estimatedDollars: {type: number}
        expiresAt: {type: string, format: date-time}
        tables: {type: array, items: {$ref: '#/components/schemas/PreviewTable'}}
    PreviewTable:
      type: object
      description: A count is left out where it is not known.
      required: [name, outcome, edited, blocks, restricted, key, columnChanges, columns, checks, samples, notes, scannedBytes]
      properties:
        name: {type: string}
        outcome: {type: string, enum: [waiting, running, built, unchanged, failed, skipped]}
        edited: {type: boolean, description: "False for one that is built because of what it reads."}
        blocks: {type: boolean, description: "Whether its failure stops the edit from being applied."}
        restricted: {type: boolean, description: "Whether all about its rows is left out, because the caller may not read them."}
        error: {type: string}
        rowsBefore: {type: integer}
        rowsAfter: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        changed: {type: integer}
        key: {type: array, items: {type: string}, description: "By which rows were matched. With none they are compared whole."}
        columnChanges: {type: array, items: {type: string}}
        columns: {type: array, items: {$ref: '#/components/schemas/PreviewColumn'}}
        checks: {type: array, items: {$ref: '#/components/schemas/CheckResult'}}
        samples: {type: array, items: {$ref: '#/components/schemas/PreviewSample'}}
        notes: {type: array, items: {type: string}}
        scannedBytes: {type: integer}
    PreviewColumn:
      type: object
      description: A column whose values or sum differ.
      required: [name, changed]
      properties:
        name: {type: string}
        changed: {type: integer, description: "In how many of the matched rows."}
        sumBefore: {type: string}
        sumAfter: {type: string}
    PreviewSample:
      type: object
      description: One row, each value as text.
      required: [kind]
      properties:
        kind: {type: string, enum: [added, removed, changed]}
        before: {$ref: '#/components/schemas/Row'}
        after: {$ref: '#/components/schemas/Row'}
    QueryRequest:
      type: object
      required: [sql]
      properties:
        sql: {type: string}
    Query:
      type: object
      required: [id, state, columns, scannedBytes, dollars, millis]
      properties:
        id: {type: string}
        state: {type: string, enum: [running, succeeded, failed, cancelled]}
        columns: {type: array, items: {$ref: '#/components/schemas/Column'}}
        scannedBytes: {type: integer}
        dollars: {type: number}
        millis: {type: integer}
        error: {type: string}
    Rows:
      type: object
      required: [rows]
      properties:
        rows: {type: array, items: {$ref: '#/components/schemas/Row'}}
        next: {type: string}
    CsvPage:
      type: object
      required: [text]
      properties:
        text: {type: string}
        next: {type: string}
    Costs:
      type: object
      required: [dollarsPerTerabyte, total, days, tables, owners]
      properties:
        total: {$ref: '#/components/schemas/Cost'}
        dollarsPerTerabyte: {type: number}
        days:
          type: array
          items: {$ref: '#/components/schemas/Cost'}
          description: One for each day in UTC, oldest first.
        tables:
          type: array
          items: {$ref: '#/components/schemas/Cost'}
          description: Runs by the table that they write and queries by those that they read, largest first.
        owners:
          type: array
          items: {$ref: '#/components/schemas/Cost'}
          description: Transformations by owner and queries by author, largest first.
    Cost:
      type: object
      required: [name, bytes, dollars, runs, queries]
      properties:
        name: {type: string}
        bytes: {type: integer}
        dollars: {type: number}
        runs: {type: integer}
        queries: {type: integer}
    UploadRequest:
      type: object
      required: [source, fileName, size]
      properties:
        source: {type: string}
        table: {type: string, description: "For a CSV, JSON lines or Parquet file. Left out for a dump."}
        fileName: {type: string}
        size: {type: integer, description: "In bytes, at most 5 GB."}
        choice:
          type: string
          enum: [add, replace]
          description: Asked for, with a 400, when the table already has other files. With add, a file of the same name stays too.
        acceptLoss: {type: boolean}
        header:
          type: [integer, string]
          description: >-
            The header's line, or none. This and the fields below say how to read a table's file. The table remembers all
            but dataTo for its later files, until an upload gives the value auto.
        dataFrom: {type: [integer, string], description: The line of the first row.}
        dataTo: {type: integer, description: The line of the last row.}
        totals: {type: array, items: {type: string}, description: The labels of lines that are totals and are left out.}
        notTotals: {type: array, items: {type: string}, description: The labels of lines that are rows although they add up others.}
        separator: {type: string, description: "One character, or tab."}
        quote: {type: string, enum: [double, backslash, none, auto]}
        encoding: {type: string, description: Such as windows-1252.}
        decimal: {type: string, enum: [point, comma, auto]}
        dateOrder: {type: string, enum: [day-first, month-first, auto]}
        nulls: {type: array, items: {type: string}, description: The texts that stand for no value.}
        trim: {type: [boolean, string]}
        types:
          type: object
          additionalProperties: {type: string}
          description: By column, the type to pin it to, or auto.
    UploadLink:
      type: object
      required: [id, url, method, expiresAt]
      properties:
        id: {type: string}
        url: {type: string, description: "It may be relative, and takes no Authorization header."}
        method: {type: string, enum: [PUT]}
        expiresAt: {type: string, format: date-time}
    Upload:
      type: object
      required: [id]
      properties:
        id: {type: string}
        runId: {type: string, description: "There once the file has arrived and its run has a record."}
    UploadChoices:
      type: object
      required: [table, removes]
      properties:
        table: {type: string}
        removes: {$ref: '#/components/schemas/Removals'}
    Removals:
      type: object
      description: The files whose rows go, by the upload's choice. With add, none do.
      required: [replace]
      properties:
        unstated: {type: array, items: {type: string}, description: "Missing if the upload must choose."}
        replace: {type: array, items: {type: string}}
    DryRun:
      type: object
      required: [id]
      properties:
        id: {type: string}
        preview: {$ref: '#/components/schemas/FilePreview'}
        refusal: {type: string}
    FilePreview:
      type: object
      required: [tables, notes]
      properties:
        tables: {type: array, items: {$ref: '#/components/schemas/FilePreviewTable'}}
        notes: {type: array, items: {type: string}}
    FilePreviewTable:
      type: object
      required: [name, columns, rows, firstRows, changes]
      properties:
        name: {type: string}
        columns: {type: array, items: {$ref: '#/components/schemas/FileColumn'}}
        rows: {type: integer, description: "How many the file has for it."}
        firstRows: {type: array, items: {$ref: '#/components/schemas/Row'}}
        changes: {type: array, items: {type: string}, description: "To the columns that it has now."}
    FileColumn:
      type: object
      required: [name, type, header]
      properties:
        name: {type: string}
        type: {type: string}
        header: {type: string}
    Keeper:
      type: object
      required: [mayChange]
      properties:
        keeper: {type: string, description: "Whose upload made it, or who owns its transformation."}
        mayChange: {type: boolean, description: "Whether the caller may."}
    FileList:
      type: object
      required: [files]
      properties:
        files: {type: array, items: {$ref: '#/components/schemas/LoadedFile'}}
    LoadedFile:
      type: object
      required: [name, table, rows, uploadedAt]
      properties:
        name: {type: string}
        table: {type: string}
        rows: {type: integer}
        uploadedAt: {type: string, format: date-time}
        sentBy: {type: string, description: "Missing unless it came through this API."}
    Withdrawal:
      type: object
      required: [file]
      properties:
        file: {type: string, description: "As the list has it, or a folder of such files with its final slash."}
    Restoration:
      type: object
      required: [version]
      properties:
        version: {type: string}
    Name:
      type: object
      required: [takenBy, replaceable]
      properties:
        takenBy:
          type: string
          enum: [none, transformation, table, other-tool]
          description: A table is one whose transformation has been removed.
        rows: {type: integer}
        lastOwner: {type: string}
        replaceable: {type: boolean, description: "Whether the caller may write that table anew."}
    DraftQueryRequest:
      type: object
      required: [sql]
      properties:
        sql: {type: string}
        table: {type: string, description: "The one that it will write."}
        options: {$ref: '#/components/schemas/Options'}
    AccessList:
      type: object
      required: [schemas]
      properties:
        schemas: {type: array, items: {$ref: '#/components/schemas/Access'}}
    Access:
      type: object
      required: [schema, role, people, revision, usualRole]
      properties:
        schema: {type: string}
        role: {$ref: '#/components/schemas/Role', description: "The least role that may read it."}
        people: {type: array, items: {type: string}, description: "Those who may read it whatever their role."}
        revision: {type: integer, description: "0 while it has its zone's default."}
        usualRole: {$ref: '#/components/schemas/Role', description: "Its zone's default."}
        derived:
          type: object
          description: >-
            What became of the tables that had been made from it when it was closed. Missing if it is not closed, or was
            closed by 0.1.0.
          required: [closed, keptOpen]
          properties:
            closed: {type: array, items: {type: string}}
            keptOpen: {type: array, items: {type: string}}
    AccessRequest:
      type: object
      required: [role, people, revision]
      properties:
        role: {$ref: '#/components/schemas/Role'}
        people: {type: array, items: {type: string}}
        revision: {type: integer}
        keepOpen:
          type: array
          items: {type: string}
          description: >-
            Tables made from the schema that are not to be closed with it. Without this all are closed, except those
            that an earlier request kept open.
    DerivedList:
      type: object
      required: [tables]
      properties:
        tables: {type: array, items: {$ref: '#/components/schemas/DerivedTable'}}
    DerivedTable:
      type: object
      required: [table, closed]
      properties:
        table: {type: string}
        closed: {type: boolean, description: "Whether the schema's present rule holds for it."}
    AuditList:
      type: object
      required: [entries]
      properties:
        entries: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
        next: {type: string}
    AuditEntry:
      type: object
      required: [id, at, who, action, subject, status]
      properties:
        id: {type: string}
        at: {type: string, format: date-time}
        who: {type: string}
        action: {type: string, description: "An operationId."}
        subject: {type: string}
        status: {type: integer, description: "The HTTP status of the answer."}
        upload: {type: string, enum: [awaited, arrived, never-came], description: "What became of a link to upload by."}
        runId: {type: string, description: "The run that loaded that upload."}
    Schedule:
      oneOf:
        - {type: string, enum: [on-change, after-all, manual]}
        - {$ref: '#/components/schemas/Cron'}
    Row:
      type: object
      description: Values by column name, in the forms of `lakelet query --format json`. A bigint can exceed 2^53.
      additionalProperties: true
