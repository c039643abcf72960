{{- range $poolName, $given := .Values.pools }}
{{- $pool := mergeOverwrite (deepCopy $.Values.poolDefaults) ($given | default dict) }}
{{- $name := printf "%s-%s" $.Release.Name $poolName }}
{{- $secret := $pool.secret | default $name }}
{{- $labels := include "rowferry.labels" (dict "release" $.Release.Name "component" (printf "pool-%s" $poolName)) }}
---
# A StatefulSet, since a member that loses its home must join again and compare everything.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $pool.replicas }}
  serviceName: {{ $name }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations: {{- include "rowferry.scrape" . | nindent 8 }}
    spec:
      {{- include "rowferry.pod" $ | nindent 6 }}
      containers:
        - name: agent
          {{- include "rowferry.container" $ | nindent 10 }}
          args:
            - agent
            - start
            - --metrics=0.0.0.0:9464
            - --log-format=json
          env:
            - {name: ROWFERRY_JAVA_OPTS, value: {{ $pool.javaOptions | quote }}}
            - name: ROWFERRY_JOIN
              valueFrom:
                secretKeyRef: {name: {{ $secret | quote }}, key: invitation}
            {{- range $pool.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9464}
          {{- include "rowferry.probes" . | nindent 10 }}
          resources: {{ toJson $pool.resources }}
          volumeMounts:
            - {name: home, mountPath: /var/lib/rowferry}
            - {name: connections, mountPath: /var/lib/rowferry/connections.yaml, subPath: connections.yaml}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: connections
          secret: {secretName: {{ $secret | quote }}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: home}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $pool.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ $pool.storage | quote }}}
{{- end }}
