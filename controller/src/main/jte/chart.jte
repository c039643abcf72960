@import dev.rowferry.controller.console.Chart
@param Chart chart
<section class="card">
  <h2>${chart.title()} <small>highest: ${chart.highest()}</small></h2>
  <svg class="chart" viewBox="0 0 ${Chart.WIDTH} ${Chart.HEIGHT + 20}" role="img" aria-label="${chart.title()}">
    <path d="M0 0.5H${Chart.WIDTH}M0 ${Chart.HEIGHT / 2}H${Chart.WIDTH}M0 ${Chart.HEIGHT}H${Chart.WIDTH}"></path>
    @for(Chart.Bar bar : chart.bars())
      <rect class="${bar.health().css()}" x="${bar.x()}" y="${Chart.HEIGHT - bar.height()}" width="${chart.barWidth()}" height="${bar.height()}" rx="1.5"><title>${bar.label()}</title></rect>
    @endfor
    <text y="${Chart.HEIGHT + 16}">older</text>
    <text x="${Chart.WIDTH}" y="${Chart.HEIGHT + 16}" text-anchor="end">newest</text>
  </svg>
</section>
