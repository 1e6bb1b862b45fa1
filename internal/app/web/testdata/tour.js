// The page's main paths, for a browser that the tests have no driver for. The helpers of tab_test.go come before this.

const faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(event.reason));
addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));

async function expect(get, want) {
  let got;
  for (const deadline = Date.now() + 30_000; Date.now() < deadline && !faults.length; await frame()) {
    try {
      got = String(get());
    } catch (error) {
      got = String(error);
    }
    if (got === want) return;
  }
  throw new Error(`${get} gave ${got}, want ${want}; ${faults}`);
}

function type(selector, text) {
  $(selector).value = text;
  $(selector).dispatchEvent(new Event("input"));
}

async function tour() {
  await expect(() => names().sort(), "blue.raf,phone.heic,red.png,unreadable.png");
  await expect(() => [$$(".tile.loaded").length, $(".failed .picture").ariaLabel.split(",")[0]], "3,unreadable.png");

  type("#text", "blue 80%");
  await expect(() => [names()[0], texts("#bar .label b")], "blue.raf,blue|anything");
  $("#bar .divider").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
  await expect(() => parameter("q"), "blue 75%");
  $("#home").click();
  $('.swatch[title^="red,"]').click();
  await expect(() => [parameter("q"), names()[0]], "#d92b2b,red.png");

  $(".picture").click();
  await expect(() => [texts("#detail-name"), $("#large img").naturalWidth], "red.png,90");
  $(".add-tag").click();
  type("#tag-name", "season");
  type("#tag-value", "fall");
  $('#tagger [value="add"]').click();
  await expect(() => texts("#facts .value"), "fall");
  $("#facts .value .choice").click();
  await expect(() => [names(), $("#detail").open], "red.png,false");
  history.back();
  await expect(() => $("#detail").open, "true");
  $("#detail-more").click();
  await expect(() => [texts(".chip.like"), names().length], "More like,3");

  $("#home").click();
  $("#canvas").dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
  await expect(() => [parameter("sketch") !== "", names()[0]], "true,blue.raf");

  const chosen = new DataTransfer();
  chosen.items.add(new File([await (await fetch($(".loaded img").src)).blob()], "mine.jpg"));
  $("#file").files = chosen.files;
  $("#file").dispatchEvent(new Event("change"));
  await expect(() => [$(".chip.like").title, names()[0]], "More like mine.jpg,blue.raf");
  return "done";
}

fetch("outcome", { method: "POST", body: await tour().catch(String) });
