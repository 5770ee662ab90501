// Reads exchanges with the fake GitHub on stdin, and prints what is wrong with each.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isDeepStrictEqual } from "node:util";

const tools = new URL("../../tools/", import.meta.url);
const published = (file) => JSON.parse(readFileSync(new URL(`node_modules/@octokit/${file}`, tools), "utf8"));
const { buildClientSchema, graphqlSync } = createRequire(tools)("graphql");
const rest = published("openapi/generated/api.github.com.json");
const schema = buildClientSchema(published("graphql-schema/schema.json"));

// GitHub documents these for the whole API, not route by route.
const ANYWHERE = [401, 403, 429, 502];

function resolve(node) {
  if (!node?.$ref) return node;
  const [, ...keys] = node.$ref.split("/");
  return resolve(keys.reduce((parent, key) => parent[key], rest));
}

/** A response may leave fields out; a request must be whole. Neither may add one. */
function misfits(value, described, at, whole) {
  const shape = resolve(described);
  if (value === null) return shape.nullable ? [] : [`${at} cannot be null`];
  const choices = shape.oneOf ?? shape.anyOf;
  if (choices) return choices.some((c) => misfits(value, c, at, whole).length === 0) ? [] : [`${at} fits no choice`];
  const type = Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
  if (type !== shape.type) return [`${at} must be of type ${shape.type}`];
  if (shape.enum && !shape.enum.includes(value)) return [`${at} cannot be ${value}`];
  if (type === "array") return value.flatMap((item) => misfits(item, shape.items, `${at}[]`, whole));
  if (type !== "object") return [];
  const missing = whole ? (shape.required ?? []).filter((key) => !(key in value)) : [];
  return [
    ...missing.map((key) => `${at}.${key} is required`),
    ...Object.entries(value).flatMap(([key, item]) =>
      shape.properties?.[key]
        ? misfits(item, shape.properties[key], `${at}.${key}`, whole)
        : [`${at}.${key} is unknown`],
    ),
  ];
}

function findOperation(method, pathname) {
  const parts = pathname.split("/");
  const fits = (template) =>
    template.length === parts.length && template.every((part, i) => part === parts[i] || part.startsWith("{"));
  const holes = (path) => path.split("{").length;
  const paths = Object.keys(rest.paths).filter((path) => fits(path.split("/")));
  return rest.paths[paths.sort((a, b) => holes(a) - holes(b))[0]]?.[method.toLowerCase()];
}

const json = (node) => resolve(node)?.content?.["application/json"]?.schema;

function checkRest({ method, url, request, status, headers, response }) {
  const { pathname, searchParams } = new URL(url, "http://api.github.localhost");
  const operation = findOperation(method, pathname);
  if (!operation) return ["there is no such route"];
  const faults = [];
  for (const [name, text] of searchParams) {
    const parameter = operation.parameters.map(resolve).find((p) => p.in === "query" && p.name === name);
    if (!parameter) faults.push(`?${name} is unknown`);
    else
      faults.push(...misfits(parameter.schema.type === "integer" ? Number(text) : text, parameter.schema, `?${name}`));
  }
  if (request) faults.push(...misfits(request, json(operation.requestBody), "request", true));
  const answer = resolve(operation.responses[status]);
  if (!answer) return [...faults, `status ${status} is not documented`];
  if (headers?.Link && !answer.headers?.Link) faults.push("this route has no pages");
  if (Boolean(response) !== Boolean(json(answer))) return [...faults, "the response's body is missing or surplus"];
  return response ? [...faults, ...misfits(response, json(answer), "response", status === 422)] : faults;
}

/** Running the query over the fake's data must give exactly that data. */
function checkGraphQL({ request, response }) {
  const result = graphqlSync({
    schema,
    source: request.query,
    variableValues: request.variables,
    rootValue: response.data,
  });
  // Without data, only the errors of the query itself count, and those have no path.
  const faults = (result.errors ?? []).filter((error) => response.data || !error.path).map((error) => error.message);
  if (faults.length > 0 || !response.data) return faults;
  return isDeepStrictEqual(JSON.parse(JSON.stringify(result.data)), response.data)
    ? []
    : ["the data is not what was asked for"];
}

function check(exchange) {
  if (ANYWHERE.includes(exchange.status))
    return misfits(exchange.response, rest.components.schemas["basic-error"], "error");
  return exchange.url === "/graphql" ? checkGraphQL(exchange) : checkRest(exchange);
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(check)));
