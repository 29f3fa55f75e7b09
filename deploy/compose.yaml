# An API node and two workers, on PostgreSQL and the S3 bucket that you name. Put the variables in deploy/.env.
x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    postgres: { condition: service_healthy }
  environment:
    FIRN_DATABASE: postgresql://firn@postgres/firn
    PGPASSWORD: ${DATABASE_PASSWORD:?}
    FIRN_STORAGE: ${STORAGE:?}
    FIRN_STORAGE_ENDPOINT: ${STORAGE_ENDPOINT:?}
    FIRN_STORAGE_REGION: ${STORAGE_REGION:-us-east-1}
    FIRN_STORAGE_ACCESS_KEY_ID: ${STORAGE_ACCESS_KEY_ID:?}
    FIRN_STORAGE_SECRET_ACCESS_KEY: ${STORAGE_SECRET_ACCESS_KEY:?}
    FIRN_ROOT_ACCESS_KEY_ID: ${ROOT_ACCESS_KEY_ID:?}
    FIRN_ROOT_SECRET_ACCESS_KEY: ${ROOT_SECRET_ACCESS_KEY:?}
    FIRN_MASTER_KEY: ${MASTER_KEY:?}

services:
  api:
    <<: *node
    command: [serve, --roles, api]
    ports: ["127.0.0.1:8181:8181"]
  worker:
    <<: *node
    command: [serve, --roles, worker]
    deploy: { replicas: 2 }
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: firn
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, firn]
      interval: 2s
      retries: 30

volumes:
  postgres:
