# A stored procedure returns the orders that changed since the value that it is given.
connections:
  shop: {url: "${SHOP_URL}"}          # MySQL. On SQL Server: EXEC orders_since @highwatermark
  reports: {url: "${REPORTS_URL}"}
source:
  connection: shop
  tables:
    orders:
      query: CALL orders_since(@highwatermark)
      key: id
      watermark: updated_at
      start_at: 2020-01-01
targets: reports
