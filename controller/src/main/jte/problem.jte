@param dev.rowferry.proto.wire.Problem problem
@param String kind = "failing"
@param String heading = ""
<div class="notice ${kind}" role="alert">
  @if(!heading.isEmpty())<small>${heading}</small>@endif
  <strong>${problem.getProblem()}.</strong>
  <span>${problem.getRemedy()}.</span>
</div>
