# Recent customers go from MySQL, through a bucket, to SQL Server. The passwords are for this
# trial only, and no port is published. Starting it accepts SQL Server's licence (Developer edition).
name: rowferry

x-rowferry: &rowferry
  image: rowferry:0.1.0
  pull_policy: never

# Bash alone, since the image need not have an HTTP client.
x-monitored: &monitored
  expose: ["9464"]
  healthcheck:
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/9464 && printf 'GET /health/ready HTTP/1.0\r\n\r\n' >&3 && grep -q '^HTTP/1.1 200' <&3
    interval: 30s
    start_period: 1m
    start_interval: 2s

x-agent: &agent
  <<: [*rowferry, *monitored]
  restart: unless-stopped
  stop_grace_period: 1m
  entrypoint: [sh, -c, 'exec rowferry agent start --metrics 0.0.0.0:9464 --join "$$(cat /invitations/$$0)"']

services:
  controller:
    <<: [*rowferry, *monitored]
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    pull_policy: build
    restart: unless-stopped
    command: [controller, start, --listen, "0.0.0.0:7433", --advertise, "controller:7433", --metrics, "0.0.0.0:9464"]
    volumes: ["controller:/var/lib/rowferry"]

  # The controller's own home is logged in as admin, so these two share it.
  invite:
    <<: *rowferry
    depends_on: {controller: {condition: service_healthy}}
    entrypoint:
      - sh
      - -ec
      - |
        for name in source-side report-side; do
          [ -s /invitations/$$name ] || rowferry agent invite $$name >/invitations/$$name
        done
    volumes: ["controller:/var/lib/rowferry", "invitations:/invitations"]

  apply:
    <<: *rowferry
    restart: "on-failure:10"
    depends_on: [source-side, report-side]
    command: [job, apply, /jobs/recent-customers.yaml, /jobs/customer-reports.yaml]
    volumes: ["controller:/var/lib/rowferry", "./jobs:/jobs:ro"]

  source-side:
    <<: *agent
    command: [source-side]
    depends_on:
      invite: {condition: service_completed_successfully}
      mysql: {condition: service_healthy}
      minio: {condition: service_started}
    environment: {SHOP_PASSWORD: trial-reader, BUCKET_SECRET: trial-bucket}
    volumes:
      - source-side:/var/lib/rowferry
      - ./source-side.yaml:/var/lib/rowferry/connections.yaml:ro
      - invitations:/invitations:ro

  report-side:
    <<: *agent
    command: [report-side]
    depends_on:
      invite: {condition: service_completed_successfully}
      create-reports: {condition: service_completed_successfully}
      minio: {condition: service_started}
    environment: {REPORTS_PASSWORD: Trial-reports-1, BUCKET_SECRET: trial-bucket}
    volumes:
      - report-side:/var/lib/rowferry
      - ./report-side.yaml:/var/lib/rowferry/connections.yaml:ro
      - invitations:/invitations:ro

  mysql:
    image: mysql:8.4
    environment: {MYSQL_ROOT_PASSWORD: trial-root, MYSQL_DATABASE: shop}
    volumes: ["mysql:/var/lib/mysql", "./shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro"]
    healthcheck:
      test: [CMD, mysql, -h127.0.0.1, -ureader, -ptrial-reader, shop, -e, SELECT 1]
      interval: 5s
      start_period: 2m

  sqlserver:
    image: mcr.microsoft.com/mssql/server:2022-latest
    environment: {ACCEPT_EULA: "Y", MSSQL_SA_PASSWORD: Trial-reports-1, SQLCMDPASSWORD: Trial-reports-1}
    volumes: ["sqlserver:/var/opt/mssql"]
    healthcheck:
      test: [CMD, /opt/mssql-tools18/bin/sqlcmd, -C, -b, -U, sa, -Q, SELECT 1]
      interval: 5s
      start_period: 2m

  create-reports:
    image: mcr.microsoft.com/mssql/server:2022-latest
    depends_on: {sqlserver: {condition: service_healthy}}
    environment: {SQLCMDPASSWORD: Trial-reports-1}
    entrypoint: [/opt/mssql-tools18/bin/sqlcmd, -C, -b, -S, sqlserver, -U, sa]
    command: [-Q, "IF DB_ID('reports') IS NULL CREATE DATABASE reports"]

  minio:
    image: quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z
    environment: {MINIO_ROOT_USER: rowferry, MINIO_ROOT_PASSWORD: trial-bucket, MINIO_UPDATE: "off"}
    # A folder at the top of the data is a bucket.
    entrypoint: [sh, -c, "mkdir -p /data/drop && exec minio server /data"]
    volumes: ["minio:/data"]

volumes:
  controller:
  invitations:
  source-side:
  report-side:
  mysql:
  sqlserver:
  minio:
