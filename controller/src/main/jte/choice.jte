@param dev.rowferry.controller.console.Visit visit
@param String name
@param String label
@param java.util.List<String> options
<label>${label}
  <select name="${name}" required disabled="${options.isEmpty()}" data-submit>
    <option value="">Choose…</option>
    @for(String option : options)
      <option value="${option}" selected="${option.equals(visit.field(name))}">${option}</option>
    @endfor
  </select>
</label>
