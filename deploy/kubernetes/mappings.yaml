# Put your own rules here; `unstale init --print` writes a first draft.
tables:
  products:
    unlink: "product:${id}"
