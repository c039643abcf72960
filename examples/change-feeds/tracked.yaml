# One table through Change Tracking, and another through change data capture.
# `rowferry ddl tracked.yaml --source` prints what a DBA must run first.
connections:
  shop: {url: "${SHOP_URL}"}          # SQL Server
  reports: {url: "${REPORTS_URL}"}
every: 1m
source:
  connection: shop
  tables:
    customers: {capture: change_tracking}
    orders: {capture: cdc}
targets: reports
