# Alerts for Unstale. docs/runbook.md has an entry for each.
#
# Scrape each --name, with its standbys, as one job whose name starts with "unstale". What a
# standby says of the stream is ignored, as it is not following it.
groups:
  - name: unstale
    rules:
      - alert: UnstaleNoActiveDaemon
        expr: max by (job) (unstale_active or up{job=~"unstale.*"} * 0) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No daemon of {{ $labels.job }} is streaming, so its cache is going stale.
          runbook: docs/runbook.md#unstalenoactivedaemon

      - alert: UnstaleHeartbeatStale
        # The active daemon's. Where there is none, that of the one that streamed last.
        expr: |
          (
            max by (job) (unstale_freshness_seconds and unstale_active == 1)
            or min by (job) (unstale_freshness_seconds)
          ) > 30
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The cache of {{ $labels.job }} is {{ $value | humanizeDuration }} behind its database.
          runbook: docs/runbook.md#unstaleheartbeatstale

      - alert: UnstaleNotScraped
        expr: absent(up{job=~"unstale.*"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Prometheus has no target in a job whose name starts with "unstale".
          runbook: docs/runbook.md#unstalenotscraped

      - alert: UnstaleDown
        expr: up{job=~"unstale.*"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The daemon at {{ $labels.instance }} does not answer.
          runbook: docs/runbook.md#unstaledown

      - alert: UnstaleLagHigh
        expr: |
          histogram_quantile(0.99,
            sum by (job, le) (rate(unstale_invalidation_lag_seconds_bucket[2m]))
          ) > 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The p99 lag of {{ $labels.job }} is {{ $value | humanizeDuration }}.
          runbook: docs/runbook.md#unstalelaghigh

      - alert: UnstaleSlotGrowing
        expr: |
          max by (job) (
            unstale_retained_log_bytes / unstale_retained_log_limit_bytes
            unless on (job, instance) unstale_role{role="standby"} == 1
          ) > 0.5
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The slot of {{ $labels.job }} holds {{ $value | humanizePercentage }} of --max-retained-log.
          runbook: docs/runbook.md#unstaleslotgrowing

      - alert: UnstaleCommandsFailing
        expr: sum by (job, instance, cause) (rate(unstale_retries_total[2m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The daemon at {{ $labels.instance }} keeps failing on its {{ $labels.cause }}.
          runbook: docs/runbook.md#unstalecommandsfailing

      - alert: UnstaleCacheFull
        expr: sum by (job) (rate(unstale_refusals_total[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: The cache of {{ $labels.job }} is full, and refuses counters and stamps.
          runbook: docs/runbook.md#unstalecachefull

      - alert: UnstaleWrongType
        expr: sum by (job) (increase(unstale_wrong_type_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A counter, stamp or tag set of {{ $labels.job }} holds the wrong type, and was passed over.
          runbook: docs/runbook.md#unstalewrongtype

      - alert: UnstaleLookupsFailing
        expr: sum by (job, rule) (rate(unstale_lookups_total{result="failed"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The lookup of rule {{ $labels.rule }} keeps failing in {{ $labels.job }}.
          runbook: docs/runbook.md#unstalelookupsfailing

      - alert: UnstaleReloadFailed
        expr: unstale_reload_successful == 0 unless on (job, instance) unstale_role{role="standby"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The daemon at {{ $labels.instance }} runs older rules than its files hold.
          runbook: docs/runbook.md#unstalereloadfailed

      - alert: UnstaleRulesDegraded
        expr: max by (job) (unstale_degraded_rules and unstale_active == 1) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Rules of {{ $labels.job }} fall back to sweeps ({{ $value }} in all).
          runbook: docs/runbook.md#unstalerulesdegraded

      - alert: UnstaleSweepOwed
        expr: max by (job) (unstale_sweeps_owed and unstale_active == 1) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: A sweep of {{ $labels.job }} has been owed for half an hour.
          runbook: docs/runbook.md#unstalesweepowed

      - alert: UnstaleReplicaBehind
        expr: max by (job, replica) (unstale_replica_owed_seconds and on (job, instance) unstale_active == 1) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Changes have waited {{ $value | humanizeDuration }} for the replica {{ $labels.replica }}.
          runbook: docs/runbook.md#unstalereplicabehind

      - alert: UnstaleStaleKeysFound
        expr: sum by (job, rule) (increase(unstale_audits_total{result="stale"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: The auditor of {{ $labels.job }} found a stale key of rule {{ $labels.rule }}.
          runbook: docs/runbook.md#unstalestalekeysfound
