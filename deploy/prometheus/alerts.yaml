# Examples: fit the times to your schedules. Only the controller has rowferry_job_state, so joining
# on it keeps a job from alerting twice where its agent is scraped too.
groups:
  - name: rowferry
    rules:
      - alert: RowferryControllerDown
        expr: absent(rowferry_agent_connected)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No controller reports any agent. Agents keep their schedules, but the alerts on jobs are silent.

      - alert: RowferryAgentOffline
        expr: rowferry_agent_connected == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The agent {{ $labels.agent }} is not connected. Revoke it if it is gone for good."

      - alert: RowferryAgentCutOff
        expr: rowferry_controller_connected == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The agent at {{ $labels.instance }} cannot reach its controller."

      - alert: RowferryJobKeepsFailing
        expr: |
          increase(rowferry_job_runs_total{outcome="failed"}[1h]) > 2
            and on (instance, job_name) rowferry_job_state{state=~"failing|running"}
            unless on (instance, job_name) increase(rowferry_job_runs_total{outcome="ok"}[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "Every run of {{ $labels.job_name }} in the last hour failed. See `rowferry job show {{ $labels.job_name }}`."

      - alert: RowferryJobStuck
        expr: max without (state) (rowferry_job_state{state=~"failing|held|refused|waiting"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has failed or cannot start. See `rowferry job show {{ $labels.job_name }}`."

      - alert: RowferryJobBehind
        expr: rowferry_job_lag_seconds > 3600 and on (instance, job_name) rowferry_job_state{state!="paused"}
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has had no good run for {{ $value | humanizeDuration }}."

      - alert: RowferryRowsRejected
        expr: increase(rowferry_job_rejected_rows_total[1h]) > 0 and on (instance, job_name) rowferry_job_state
        labels: {severity: warning}
        annotations:
          summary: "A target of {{ $labels.job_name }} rejected rows. The run's log names the file of reasons."
