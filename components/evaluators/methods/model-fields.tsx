"use client";

import { useState } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import { formatMoney } from "@/lib/common/format";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { isNamedForEmbeddings, type EndpointChoice } from "@/lib/schemas/endpoint";

type NamedModel = { endpoint: string; model: string };
type Props = { from?: NamedModel; forEmbeddings?: boolean };

export const modelName = ({ model, endpoint }: NamedModel) => `${model} at ${endpoint}`;

function Choices({ endpoints, from, forEmbeddings = false }: Props & { endpoints: EndpointChoice[] }) {
  const [name, setName] = useState(from?.endpoint);
  const isAdmin = useCan()("settings.manage");
  const likely = ({ models }: EndpointChoice) => models.find((it) => isNamedForEmbeddings(it) === forEmbeddings);
  const endpoint = endpoints.find((it) => it.name === name) ?? endpoints.find(likely) ?? endpoints[0];
  if (!endpoint) {
    const add = isAdmin && <ButtonLink href="/settings/endpoints">Add an endpoint</ButtonLink>;
    return (
      <Notice tone="warn" title="There is no model to ask yet" action={add}>
        {forEmbeddings ? "Embeddings need" : "A judge needs"} a model endpoint, which an admin adds under Settings.
      </Notice>
    );
  }
  const models = endpoint.models.map(({ name: value, inputUsd, outputUsd }) => ({
    value,
    label: `${value} (${formatMoney(inputUsd)}${forEmbeddings ? "" : ` in, ${formatMoney(outputUsd)} out`})`,
  }));
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      <Field label="Endpoint">
        <Select
          name="endpoint"
          options={endpoints.map((it) => it.name)}
          value={endpoint.name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      <Field label="Model" hint="Prices are for a million tokens." className="sm:col-span-2">
        <Select
          key={endpoint.name}
          name="model"
          options={models}
          defaultValue={from?.model ?? likely(endpoint)?.name}
        />
      </Field>
    </div>
  );
}

/** The fields `endpoint` and `model`. */
export function ModelFields(props: Props) {
  const query = useApiQuery("GET /models");
  return <QueryView query={query}>{({ endpoints }) => <Choices endpoints={endpoints} {...props} />}</QueryView>;
}
