# The configuration of both replicas in ../compose.yaml.
url: ${HELVE_URL}
# The password is part of a URL, so keep it to letters and digits.
database: postgres://helve:${file:/run/secrets/database_password}@postgres/helve
key: ${file:/run/secrets/key}

sources:
  - name: api
    openapi: api.yaml # put your service's description beside this file
    base_url: ${API_URL}
    auth:
      bearer: ${file:/run/secrets/api_token}
    infer: true
    shape: true
