# Two regions number their orders alike and feed one table. `scope` adds the region to the key,
# and confines each job to its own rows.
name: orders-eu
source:
  connection: shop_eu
  tables: orders
targets:
  - connection: warehouse
    scope: {region: eu}
