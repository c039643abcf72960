description: A hundred customers, with their addresses and accounts, for a test database
connections:
  production: {properties: source_db.properties}
  test: {properties: target_db.properties}
source:
  connection: production
  subset:
    root: customer
    where: customer.id > 250
    limit: 100
targets:
  - connection: test
    create: never
