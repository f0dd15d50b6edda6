# The demo shop in containers. Start it with `docker compose up --build`, then:
#
#   docker compose exec valkey valkey-cli SET product:1:v1 cached
#   docker compose exec postgres psql -U postgres shop -c 'UPDATE products SET price = 35 WHERE id = 1'
#   docker compose exec valkey valkey-cli GET product:1:v1
#
# The password is for a demo: every port is published on loopback only.
name: unstale

x-unstale: &unstale
  build:
    context: .
    dockerfile: deploy/Dockerfile
  environment:
    UNSTALE_DATABASE: postgresql://postgres:demo@postgres:5432/shop
    UNSTALE_CACHE: redis://valkey:6379
  volumes:
    - ./mappings/mappings.yaml:/etc/unstale/mappings.yaml:ro
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  postgres:
    image: postgres:17
    command: [postgres, -c, wal_level=logical]
    environment:
      POSTGRES_DB: shop
      POSTGRES_PASSWORD: demo
    volumes:
      - ./demo/schema.sql:/docker-entrypoint-initdb.d/schema.sql:ro
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      # Over TCP, as the server that loads the schema listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 1s
      retries: 60

  valkey:
    image: valkey/valkey:9
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 1s
      retries: 60

  setup:
    <<: *unstale
    command: [setup, --apply]
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_healthy }

  unstale:
    <<: *unstale
    restart: unless-stopped
    ports: ["127.0.0.1:9464:9464"]
    depends_on:
      setup: { condition: service_completed_successfully }
