# Built from deploy/Dockerfile, and pushed where the cluster can pull it.
image: rowferry:0.1.0
imagePullSecrets: []

controller:
  # Turn it off in a cluster that has only agents.
  enabled: true
  # A Secret whose key `url` is postgresql://USER:PASSWORD@HOST/DATABASE.
  storeSecret: rowferry-store
  # The HOST:PORT in invitations. Default: the Service's name inside the cluster.
  advertise: ""
  serviceType: ClusterIP
  javaOptions: -Xmx512m
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}

# Pools by name. Each takes the keys of poolDefaults, and `secret` (default RELEASE-POOL): a Secret
# with the keys `invitation` and `connections.yaml`.
#   pools:
#     warehouse: {replicas: 3}
pools: {}

poolDefaults:
  replicas: 2
  # Each member's home: its certificate, keys, state, and a direct job's logs on their way.
  storage: 10Gi
  storageClassName: ""
  # More variables, such as those that connections.yaml uses.
  env: []
  javaOptions: ""
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 768Mi}
