@param dev.rowferry.controller.console.Visit visit
@param String path
@param String label
@param String kind = ""
<form method="post" action="${path}">
  <input type="hidden" name="token" value="${visit.formToken()}">
  <button class="${kind}">${label}</button>
</form>
