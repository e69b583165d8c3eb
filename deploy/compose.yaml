# Two replicas of the gateway on one PostgreSQL. docs/operating.md says how to start them.
name: helve

x-replica: &replica
  build: ..
  working_dir: /etc/helve
  command: [serve, --listen, "0.0.0.0:8484"]
  environment:
    API_URL: ${API_URL:?set it to the base URL of your service}
    HELVE_URL: ${HELVE_URL:-http://127.0.0.1:8484}
    OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
  # The whole folder is mounted, so that a replica also sees a file that an editor has replaced.
  volumes: ["./config:/etc/helve:ro"]
  secrets: [database_password, key, api_token]
  depends_on:
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, /helve, ready, "http://127.0.0.1:8484"]
    interval: 10s
    timeout: 5s
    start_period: 1m
  # Open requests get 20 seconds, running operations 20 more, and then plugins and spans a few.
  stop_grace_period: 1m
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  helve-1:
    <<: *replica
    ports: ["127.0.0.1:8484:8484"]

  helve-2:
    <<: *replica
    ports: ["127.0.0.1:8485:8484"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: helve
      POSTGRES_DB: helve
      POSTGRES_PASSWORD_FILE: /run/secrets/database_password
    secrets: [database_password]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, helve]
      interval: 2s
      retries: 30
    restart: unless-stopped

secrets:
  database_password: {file: secrets/database_password}
  key: {file: secrets/key}
  api_token: {file: secrets/api_token}

volumes:
  database: {}
