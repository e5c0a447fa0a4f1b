// A domain's ontology: its attributes, their coverage, its versions and the proposals that wait.

import { isVisitor } from "../address.js";
import { h } from "../dom.js";
import { attributes, coverage } from "../ontology/attributes.js";
import { proposals } from "../ontology/proposals.js";
import { versions } from "../ontology/versions.js";
import { domainHeading, emptyStore, tabs } from "../parts.js";

export async function render({ domain, domains }) {
  if (!domain) return emptyStore();
  const labels = {
    attributes: "Attributes",
    coverage: "Coverage",
    versions: "Versions",
    proposals: !isVisitor && "Proposals",
  };
  const [links, tab] = tabs(labels, { domain: domain.name });
  return h(
    "div",
    domainHeading(domain, domains),
    h(
      "p.lede",
      h("span.tag.good", `Version ${domain.version}`),
      " ",
      domain.pinned && [h("span.tag", "Pinned"), " "],
      domain.description,
    ),
    links,
    await { attributes, coverage, versions, proposals }[tab](domain),
  );
}
