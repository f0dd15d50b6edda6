# An active daemon and a standby. docs/operations.md has the steps:
#
#   kubectl create secret generic unstale --from-file=database-password \
#     --from-file=cache-password --from-file=http-token
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [unstale.yaml]

labels:
  - pairs: { app.kubernetes.io/name: unstale }
    includeSelectors: true

images:
  # Build it with deploy/Dockerfile, and push it where your cluster can pull it.
  - { name: unstale, newName: registry.example.com/unstale, newTag: 0.1.0 }

configMapGenerator:
  # Its name carries a hash, so a change of settings rolls the pods.
  - name: unstale-config
    files: [config.yaml]
  # Its name is fixed, so a change of mappings reaches the running pods, which reload it.
  - name: unstale-mappings
    files: [mappings.yaml]
    options: { disableNameSuffixHash: true }
