name: recent-customers
description: Customers changed this year or last, for reports
agent: source-side
schedule: "0 2 * * *"
source:
  connection: shop
  tables:
    customer:
      query: SELECT * FROM customer WHERE year(last_update) >= year(now()) - 1
      key: customer_id
      watermark: last_update
publish: {drop: bucket, feed: customers}
