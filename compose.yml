# One service and two workers on PostgreSQL. docs/operations.md says what .env needs.
x-tracetriage: &tracetriage
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgresql://tracetriage:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@database/tracetriage
    DATA_DIR: /data
    HOST: 0.0.0.0
    PORT: 3000
  depends_on:
    database: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 1m

services:
  serve:
    <<: *tracetriage
    ports: ["3000:3000"]

  worker:
    <<: *tracetriage
    command: [worker, --listen]
    deploy: { replicas: 2 }

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: tracetriage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tracetriage]
      interval: 5s
    restart: unless-stopped

volumes:
  database:
