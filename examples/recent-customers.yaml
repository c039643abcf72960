# The customers that changed this year or last, nightly, for reports. Inserts, updates and deletes
# follow, and a row that grows too old leaves the target by itself.
#
#   rowferry preview recent-customers.yaml
#   rowferry ddl recent-customers.yaml --execute
#   rowferry run recent-customers.yaml --follow
connections:
  sakila: {url: "${SAKILA_URL}"}      # MySQL
  reports: {url: "${REPORTS_URL}"}    # SQL Server
schedule: "0 2 * * *"
source:
  connection: sakila
  tables:
    customer:
      query: SELECT * FROM customer WHERE year(last_update) >= year(now()) - 1
      key: customer_id
      watermark: last_update
targets:
  - connection: reports
    tables:
      customer: {into: mysql.customer}
