# The demo shop in containers, with traffic. Start it with `docker compose up --build`, then open:
#
#   http://localhost:3000   Grafana, with the live lag
#   http://localhost:9464   the daemon's status page
#   http://localhost:9090   Prometheus, with the alerts
#
# The traffic leaves the first five products alone, so you can try one of your own:
#
#   docker compose exec valkey valkey-cli SET product:1:v1 cached
#   docker compose exec postgres psql -U postgres shop -c 'UPDATE products SET price = 35 WHERE id = 1'
#   docker compose exec valkey valkey-cli GET product:1:v1
#
# The password is for a demo, and Grafana asks for none: every port is published on loopback only.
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

  traffic:
    build:
      context: .
      dockerfile: deploy/Dockerfile
      target: traffic
    command: ["jdbc:postgresql://postgres/shop?user=postgres&password=demo", "redis://valkey:6379"]
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    depends_on: [unstale]

  prometheus:
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:11.6.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/unstale.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
