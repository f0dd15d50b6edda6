# The Prometheus of docker-compose.yml. It scrapes often, so that the demo looks live.
global:
  scrape_interval: 2s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: unstale
    static_configs:
      - targets: ["unstale:9464"]
