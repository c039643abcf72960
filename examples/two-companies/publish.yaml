# At the seller. It shares nothing with the buyer but the bucket and public keys.
name: publish-customers
description: Customers and their orders, for the buyer
schedule: "*/15 * * * *"
source:
  connection: shop
  tables: [customer, orders]
publish: {drop: exchange, feed: customers, keep: 30d}
