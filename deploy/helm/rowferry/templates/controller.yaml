{{- if .Values.controller.enabled }}
{{- $name := printf "%s-controller" .Release.Name }}
{{- $labels := include "rowferry.labels" (dict "release" .Release.Name "component" "controller") }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ .Values.controller.serviceType }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - {name: fleet, port: 7433, targetPort: fleet}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  # One controller serves a store at a time. Agents keep their schedules while it is replaced.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations: {{- include "rowferry.scrape" . | nindent 8 }}
    spec:
      {{- include "rowferry.pod" . | nindent 6 }}
      containers:
        - name: controller
          {{- include "rowferry.container" . | nindent 10 }}
          args:
            - controller
            - start
            - --listen=0.0.0.0:7433
            - --advertise={{ .Values.controller.advertise | default (printf "%s.%s.svc:7433" $name .Release.Namespace) }}
            - --metrics=0.0.0.0:9464
            - --log-format=json
          env:
            - {name: ROWFERRY_JAVA_OPTS, value: {{ .Values.controller.javaOptions | quote }}}
            - name: ROWFERRY_STORE
              valueFrom:
                secretKeyRef: {name: {{ .Values.controller.storeSecret | quote }}, key: url}
          ports:
            - {name: fleet, containerPort: 7433}
            - {name: metrics, containerPort: 9464}
          {{- include "rowferry.probes" . | nindent 10 }}
          resources: {{ toJson .Values.controller.resources }}
          volumeMounts:
            - {name: home, mountPath: /var/lib/rowferry}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # Everything that lasts, the certificate authority included, is in the store.
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
{{- end }}
