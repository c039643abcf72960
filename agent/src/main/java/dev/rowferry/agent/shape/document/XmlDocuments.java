package dev.rowferry.agent.shape.document;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.ColumnVector;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Finds the rows of an XML document by an XPath. Namespaces are ignored, and a DTD is refused. */
final class XmlDocuments {
  /** The field for the text of an element that also has attributes or children. */
  static final String OWN_TEXT = "";

  private static final String ROOT = "/*";
  private static final Pattern PREFIXED_NAME =
      Pattern.compile("'[^']*'|\"[^\"]*\"|(\\p{L}[\\p{L}\\d_.-]*+:[\\p{L}_][\\p{L}\\d_.-]*+)");

  private final DocumentBuilder builder;
  private final @Nullable XPathExpression path;

  /** Throws IllegalArgumentException for a wrong path. */
  XmlDocuments(@Nullable String path) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", DocumentLimits.DEPTH);
      // Every node is visited, so a deferred tree would be held twice.
      factory.setFeature("http://apache.org/xml/features/dom/defer-node-expansion", false);
      factory.setCoalescing(true);
      builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      this.path =
          path == null || path.equals(ROOT)
              ? null
              : XPathFactory.newDefaultInstance().newXPath().compile(byPrefix(path));
      if (this.path != null) {
        this.path.evaluate(builder.newDocument(), XPathConstants.NODESET);
      }
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException("Java's own XML parser has these features", e);
    } catch (XPathExpressionException e) {
      throw new IllegalArgumentException(
          e.getCause() == null ? e.getMessage() : e.getCause().getMessage(), e);
    }
  }

  /** A job has nowhere to declare namespaces, so a prefix means what it spells in the document. */
  private static String byPrefix(String path) {
    return PREFIXED_NAME
        .matcher(path)
        .replaceAll(name -> name.group(1) == null ? "$0" : "*[name()='$1']");
  }

  Items items(ColumnVector documents, int row, int start) {
    byte[] text = documents.array();
    int end = documents.offset(row + 1);
    int values = 0;
    for (int at = start; at < end - 1; at++) {
      values +=
          (text[at] == '<' && text[at + 1] != '/')
                  || (text[at] == '=' && (text[at + 1] == '"' || text[at + 1] == '\''))
              ? 1
              : 0;
    }
    if (values > DocumentLimits.XML_NODES) {
      throw new BadValue("has more than " + DocumentLimits.XML_NODES + " elements and attributes");
    }
    InputSource source = new InputSource(new ByteArrayInputStream(text, start, end - start));
    if (documents.type().isText()) {
      // Whatever encoding it declares, the database has already decoded it.
      source.setEncoding("UTF-8");
    }
    try {
      Element root = builder.parse(source).getDocumentElement();
      if (path == null) {
        return new Items(Collections.singletonList(tree(root)), false, true);
      }
      NodeList nodes = (NodeList) path.evaluate(root.getOwnerDocument(), XPathConstants.NODESET);
      List<?> trees =
          IntStream.range(0, nodes.getLength()).mapToObj(i -> tree(nodes.item(i))).toList();
      return new Items(
          trees,
          trees.size() > 1 || (trees.size() == 1 && !nodes.item(0).isSameNode(root)),
          !trees.isEmpty());
    } catch (SAXParseException e) {
      String message = String.valueOf(e.getMessage());
      String fault =
          message.contains("disallow-doctype-decl")
              ? "has a DOCTYPE, which is not read"
              : message.contains("maxElementDepth")
                  ? "is nested more than " + DocumentLimits.DEPTH + " deep"
                  : "is not well-formed XML";
      throw new BadValue(
          fault + ", at its line " + e.getLineNumber() + ", column " + e.getColumnNumber());
    } catch (SAXException | IOException e) {
      throw new BadValue("is not well-formed XML");
    } catch (XPathExpressionException e) {
      throw new BadValue("has no structure that the path can be applied to");
    }
  }

  private static @Nullable Object tree(Node node) {
    if (node instanceof org.w3c.dom.Document document) {
      return tree(document.getDocumentElement());
    } else if (!(node instanceof Element)) {
      return node.getNodeValue();
    }
    Map<String, List<@Nullable Object>> children = new LinkedHashMap<>();
    NamedNodeMap attributes = node.getAttributes();
    for (int i = 0; i < attributes.getLength(); i++) {
      String name = attributes.item(i).getNodeName();
      if (!name.equals("xmlns") && !name.startsWith("xmlns:") && !name.startsWith("xsi:")) {
        children
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(attributes.item(i).getNodeValue());
      }
    }
    StringBuilder text = new StringBuilder();
    for (Node child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element) {
        children.computeIfAbsent(child.getNodeName(), unused -> new ArrayList<>()).add(tree(child));
      } else if (child.getNodeType() == Node.TEXT_NODE) {
        text.append(child.getNodeValue());
      }
    }
    if (children.isEmpty()) {
      return text.isEmpty() ? null : text.toString();
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    children.forEach((name, all) -> fields.put(name, all.size() == 1 ? all.get(0) : all));
    if (!text.toString().isBlank()) {
      fields.put(OWN_TEXT, text.toString());
    }
    return fields;
  }
}
