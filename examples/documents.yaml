# Posts that arrive as JSON or XML become typed columns, with each document kept beside them.
# Numbers stay exact, and dates stay text.
connections:
  blog: {url: "${BLOG_URL}"}
  reports: {url: "${REPORTS_URL}"}
source:
  connection: blog
  tables:
    json_posts:
      query: SELECT body AS _raw FROM inbox WHERE format = 'json'
      document: {column: _raw, keep_as: document}
      key: id
    xml_posts:
      query: SELECT body AS _raw FROM inbox WHERE format = 'xml'
      document: {column: _raw, path: /posts/post, keep_as: document}
      key: id
targets: reports
