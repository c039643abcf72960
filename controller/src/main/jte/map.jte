@import dev.rowferry.controller.console.*
@import dev.rowferry.proto.Names
@param FlowMap map
<svg class="map" viewBox="0 0 ${FlowMap.WIDTH} ${map.height()}" aria-label="Map of agents, jobs, feeds and targets">
  <text class="heading" x="14" y="14">Agents</text>
  @for(FlowMap.Place place : FlowMap.Place.values())
    <text class="heading" x="${place.x()}" y="14">${place.heading}</text>
  @endfor
  @for(FlowMap.Band band : map.bands)
    <rect class="band" y="${band.y()}" width="${FlowMap.WIDTH}" height="${band.height()}" rx="8"></rect>
    <a class="agent ${band.lane().health().css()}" href="${band.lane().link()}">
      <circle cx="19" cy="${band.y() + 19}" r="5"></circle>
      <text x="32" y="${band.y() + 23}">${Words.shorten(band.lane().agent(), 17)}</text>
      <text class="heading" x="32" y="${band.y() + 40}">${band.lane().state()}</text>
    </a>
  @endfor
  @for(FlowMap.Edge edge : map.edges)
    <path class="edge ${edge.health().css()}" d="${edge.path()}"></path>
  @endfor
  @for(var entry : map.nodes.entrySet())
    !{FlowMap.Node node = entry.getKey();}
    <a class="node ${Names.of(node.place())} ${entry.getValue().css()}" href="${node.link()}">
      <title>${node.name()}: ${entry.getValue().css()}</title>
      <rect x="${node.place().x()}" y="${node.y()}" width="${FlowMap.NODE_WIDTH}" height="${FlowMap.NODE_HEIGHT}" rx="${node.place() == FlowMap.Place.FEED ? 15 : 5}"></rect>
      <text x="${node.place().x() + FlowMap.NODE_WIDTH / 2}" y="${node.y() + 19}">${Words.shorten(node.name(), 20)}</text>
    </a>
  @endfor
</svg>
