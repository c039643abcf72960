package dev.rowferry.agent.shape.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.AbstractJsonProvider;
import dev.rowferry.store.row.BadValue;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a JSON document by a JSONPath. */
final class JsonDocuments {
  private final JsonPath path;
  private final Configuration configuration =
      Configuration.builder().jsonProvider(new Trees()).build();

  /** Throws IllegalArgumentException for a wrong path. */
  JsonDocuments(String path) {
    if (path.endsWith("[")) {
      // The library would ignore it.
      throw new IllegalArgumentException("a bracket is not closed");
    }
    try {
      this.path = JsonPath.compile(path);
    } catch (JsonPathException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  Items items(byte[] text, int start, int end) {
    Object tree = JsonTrees.parse(text, start, end);
    Object found;
    try {
      found = tree == null ? null : path.read(tree, configuration);
    } catch (PathNotFoundException e) {
      return Items.NONE;
    } catch (JsonPathException | IllegalArgumentException e) {
      throw new BadValue("has no structure that the path can be applied to");
    }
    if (!(found instanceof List<?> matches)) {
      return found == null ? Items.NONE : new Items(List.of(found), false, true);
    }
    // A path with a wildcard or a filter gives a list of matches, each of which may be an array.
    List<?> trees =
        path.isDefinite()
            ? matches
            : matches.stream()
                .flatMap(
                    match -> match instanceof List<?> array ? array.stream() : Stream.of(match))
                .toList();
    return new Items(trees, true, true);
  }

  private static final class Trees extends AbstractJsonProvider {
    @Override
    public @Nullable Object parse(String json) {
      byte[] text = json.getBytes(UTF_8);
      return JsonTrees.parse(text, 0, text.length);
    }

    @Override
    public Object parse(InputStream json, String charset) {
      throw new UnsupportedOperationException("documents come from columns");
    }

    @Override
    public String toJson(Object tree) {
      return JsonTrees.write(tree);
    }

    @Override
    public Object createArray() {
      return new ArrayList<>();
    }

    @Override
    public Object createMap() {
      return new LinkedHashMap<>();
    }
  }
}
