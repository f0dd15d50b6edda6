# kustomization.yaml adds the labels and the selectors.
apiVersion: apps/v1
# It stores nothing, but only the active daemon answers /await, so a reader needs a fixed address
# for each: unstale-0.unstale and unstale-1.unstale.
kind: StatefulSet
metadata:
  name: unstale
spec:
  # The database decides which one is active. The other stands by.
  replicas: 2
  # Neither waits for the other to start. A rollout still replaces one at a time.
  podManagementPolicy: Parallel
  serviceName: unstale
  template:
    spec:
      automountServiceAccountToken: false
      # They would add UNSTALE_* variables for the Service.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: unstale }
      containers:
        - name: unstale
          image: unstale
          args: [run]
          # Variables, so that `kubectl exec … -- unstale status` finds the same settings.
          env:
            - { name: UNSTALE_CONFIG, value: /etc/unstale/config/config.yaml }
            - { name: UNSTALE_MAPPINGS, value: /etc/unstale/mappings }
            # The default, loopback, is out of reach of the probes and of Prometheus.
            - { name: UNSTALE_HTTP, value: "0.0.0.0:9464" }
            # The JVM would allow its heap only a quarter of the limit.
            - { name: JAVA_OPTS, value: "-XX:MaxRAMPercentage=50" }
          ports:
            - { name: http, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /livez, port: http }
            periodSeconds: 2
            failureThreshold: 60
          # It passes through any outage, which a restart would not mend.
          livenessProbe:
            httpGet: { path: /livez, port: http }
            timeoutSeconds: 5
          # Plain /readyz fails on a standby, and so would stop every rollout.
          readinessProbe:
            httpGet: { path: "/readyz?standby=ok", port: http }
            periodSeconds: 5
            timeoutSeconds: 3
            # A standby that has been given the wrong cache takes 10 s to find out.
            successThreshold: 4
          # No CPU limit: throttling shows as lag.
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/unstale/config, readOnly: true }
            # Not with subPath, which never sees a change.
            - { name: mappings, mountPath: /etc/unstale/mappings, readOnly: true }
            - { name: secrets, mountPath: /etc/unstale/secrets, readOnly: true }
            - { name: tmp, mountPath: /tmp }
          terminationMessagePolicy: FallbackToLogsOnError
      volumes:
        - { name: config, configMap: { name: unstale-config } }
        - { name: mappings, configMap: { name: unstale-mappings } }
        - { name: secrets, secret: { secretName: unstale, defaultMode: 288 } } # 0440
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
---
# Lists every pod, ready or not: one that is not ready is the one that most needs scraping.
apiVersion: v1
kind: Service
metadata:
  name: unstale
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
    - { name: http, port: 9464, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: unstale
spec:
  maxUnavailable: 1
  # Or an outage of the cache, which makes both pods unready, would block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: unstale }
