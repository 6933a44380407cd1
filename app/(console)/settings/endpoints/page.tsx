export { EndpointsTable as default } from "@/components/endpoints/endpoints-table";
