name: customer-reports
agent: report-side
subscribe: {drop: bucket, feed: customers}
targets:
  - connection: reports
    tables:
      customer: {into: mysql.customer}
