// Refuses a file that is too big before it is sent, because a browser cut off in mid-upload shows no reason.

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") target.setCustomValidity(target.files[0]?.size > 30e6 ? "A file is at most 30 MB." : "");
});
