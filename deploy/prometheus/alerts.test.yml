# promtool test rules deploy/prometheus/alerts.test.yml
#
# Each case lists every alert that fires, so an alert that should be silent is tested too.
# The daemon "a" starts as the active one, and "b" as its standby.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a standby fires nothing, whatever it remembers of being active
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'up{job="unstale",instance="b"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="b"}', values: 0x60 }
      - { series: 'unstale_role{job="unstale",instance="b",role="standby"}', values: 1x60 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="b"}', values: 100+60x60 }
      - { series: 'unstale_retained_log_bytes{job="unstale",instance="b"}', values: 90x60 }
      - { series: 'unstale_retained_log_limit_bytes{job="unstale",instance="b"}', values: 100x60 }
      - { series: 'unstale_reload_successful{job="unstale",instance="b"}', values: 0x60 }
      - { series: 'unstale_degraded_rules{job="unstale",instance="b"}', values: 1x60 }
      - { series: 'unstale_sweeps_owed{job="unstale",instance="b"}', values: 1x60 }
      - { series: 'unstale_replica_owed_seconds{job="unstale",instance="b",replica="r"}', values: 99x60 }
      - { series: 'unstale_invalidation_lag_seconds_bucket{job="unstale",instance="b",le="2.5"}', values: 5x60 }
      - { series: 'unstale_invalidation_lag_seconds_bucket{job="unstale",instance="b",le="+Inf"}', values: 9x60 }
    promql_expr_test:
      - eval_time: 45m
        expr: &firing count without (severity, alertstate) (ALERTS{alertstate="firing"})
        exp_samples: []

  - name: a takeover pages nobody, and the dead daemon is a warning
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1 1 0x20 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1 1 stale }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="a"}', values: 1 1 stale }
      - { series: 'up{job="unstale",instance="b"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="b"}', values: 0 0 0 1x20 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="b"}', values: 500 560 620 1x20 }
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples: []
      - eval_time: 7m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleDown",job="unstale",instance="a"}', value: 1 }

  - name: the only daemon dies
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1 1 0x20 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1 1 stale }
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleNoActiveDaemon",job="unstale"}', value: 1 }

  - name: the active daemon loses its database
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1 1 0x20 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="a"}', values: 1 1 60+60x20 }
      - { series: 'up{job="unstale",instance="b"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="b"}', values: 0x60 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="b"}', values: 5000+60x20 }
    promql_expr_test:
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleNoActiveDaemon",job="unstale"}', value: 1 }
          - { labels: '{alertname="UnstaleHeartbeatStale",job="unstale"}', value: 1 }
    alert_rule_test:
      - eval_time: 3m
        alertname: UnstaleHeartbeatStale
        exp_alerts:
          - exp_labels: { job: unstale, severity: critical }
            exp_annotations:
              summary: The cache of unstale is 2m 0s behind its database.
              runbook: docs/runbook.md#unstaleheartbeatstale

  - name: a standby that keeps restarting does not hide a stalled stream
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="a"}', values: 1 1 60+60x20 }
      - { series: 'up{job="unstale",instance="b"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="b"}', values: 0x60 }
      - { series: 'unstale_freshness_seconds{job="unstale",instance="b"}', values: 2x60 }
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleHeartbeatStale",job="unstale"}', value: 1 }

  - name: a healthy region does not hide a dead one
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'up{job="unstale-eu",instance="c"}', values: 0x20 }
      - { series: 'up{job="other",instance="d"}', values: 0x20 }
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleNoActiveDaemon",job="unstale-eu"}', value: 1 }

  - name: every target has gone
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1 1 stale }
      - { series: 'up{job="other",instance="d"}', values: 1x20 }
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples: []
      - eval_time: 7m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleNotScraped"}', value: 1 }

  - name: lag counts once it lasts
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_invalidation_lag_seconds_bucket{job="unstale",instance="a",le="1.0"}', values: 0+100x10 1000x1 1100+100x8 1950+50x20 }
      - { series: 'unstale_invalidation_lag_seconds_bucket{job="unstale",instance="a",le="2.5"}', values: 0+100x50 }
      - { series: 'unstale_invalidation_lag_seconds_bucket{job="unstale",instance="a",le="+Inf"}', values: 0+100x50 }
    promql_expr_test:
      - eval_time: 13m
        expr: *firing
        exp_samples: []
      - eval_time: 19m
        expr: *firing
        exp_samples: []
      - eval_time: 30m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleLagHigh",job="unstale"}', value: 1 }

  - name: the slot grows while the cache is down
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 0x20 }
      - { series: 'unstale_role{job="unstale",instance="a",role="standby"}', values: 0x20 }
      - { series: 'unstale_retained_log_bytes{job="unstale",instance="a"}', values: 0+10x20 }
      - { series: 'unstale_retained_log_limit_bytes{job="unstale",instance="a"}', values: 100x20 }
    promql_expr_test:
      - eval_time: 7m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleNoActiveDaemon",job="unstale"}', value: 1 }
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleNoActiveDaemon",job="unstale"}', value: 1 }
          - { labels: '{alertname="UnstaleSlotGrowing",job="unstale"}', value: 1 }
    alert_rule_test:
      - eval_time: 8m
        alertname: UnstaleSlotGrowing
        exp_alerts:
          - exp_labels: { job: unstale, severity: warning }
            exp_annotations:
              summary: The slot of unstale holds 80% of --max-retained-log.
              runbook: docs/runbook.md#unstaleslotgrowing

  - name: one burst of retries passes, and a run of them does not
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_retries_total{job="unstale",instance="a",cause="cache"}', values: 0 0 9x10 10+1x20 }
      - { series: 'unstale_retries_total{job="unstale",instance="a",cause="database"}', values: 0x40 }
    promql_expr_test:
      - eval_time: 7m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleCommandsFailing",job="unstale",instance="a",cause="cache"}', value: 1 }

  - name: the cache stays full
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_refusals_total{job="unstale",instance="a"}', values: 0 0 9x10 10+120x20 }
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 17m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleCacheFull",job="unstale"}', value: 1 }

  - name: one key has the wrong type
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_wrong_type_total{job="unstale",instance="a"}', values: 0 0 1x30 }
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleWrongType",job="unstale"}', value: 1 }
      - eval_time: 20m
        expr: *firing
        exp_samples: []

  - name: one rule keeps failing its lookup
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_lookups_total{job="unstale",instance="a",rule="reviews",result="failed"}', values: 0+1x30 }
      - { series: 'unstale_lookups_total{job="unstale",instance="a",rule="tags",result="failed"}', values: 0 0 1x30 }
      - { series: 'unstale_lookups_total{job="unstale",instance="a",rule="tags",result="ok"}', values: 0+9x30 }
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 12m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleLookupsFailing",job="unstale",rule="reviews"}', value: 1 }

  - name: a reload fails until the file is mended
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_role{job="unstale",instance="a",role="standby"}', values: 0x20 }
      - { series: 'unstale_reload_successful{job="unstale",instance="a"}', values: 1 0x8 1x10 }
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleReloadFailed",job="unstale",instance="a"}', value: 1 }
      - eval_time: 10m
        expr: *firing
        exp_samples: []

  - name: a rule is degraded
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_degraded_rules{job="unstale",instance="a"}', values: 0 2x20 }
    promql_expr_test:
      - eval_time: 5m
        expr: *firing
        exp_samples: []
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleRulesDegraded",job="unstale"}', value: 1 }

  - name: a sweep does not end
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_sweeps_owed{job="unstale",instance="a"}', values: 0 1x40 }
    promql_expr_test:
      - eval_time: 30m
        expr: *firing
        exp_samples: []
      - eval_time: 31m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleSweepOwed",job="unstale"}', value: 1 }

  - name: a replica falls behind
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_replica_owed_seconds{job="unstale",instance="a",replica="r1"}', values: 0+60x20 }
      - { series: 'unstale_replica_owed_seconds{job="unstale",instance="a",replica="r2"}', values: 1x20 }
    promql_expr_test:
      - eval_time: 6m
        expr: *firing
        exp_samples: []
      - eval_time: 7m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleReplicaBehind",job="unstale",replica="r1"}', value: 1 }

  - name: the auditor finds one stale key
    interval: 1m
    input_series:
      - { series: 'up{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_active{job="unstale",instance="a"}', values: 1x60 }
      - { series: 'unstale_audits_total{job="unstale",instance="a",rule="product",result="fresh"}', values: 0+50x30 }
      - { series: 'unstale_audits_total{job="unstale",instance="a",rule="product",result="stale"}', values: 0 0 1x30 }
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="UnstaleStaleKeysFound",job="unstale",rule="product"}', value: 1 }
      - eval_time: 20m
        expr: *firing
        exp_samples: []
