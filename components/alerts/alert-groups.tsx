export { AlertsCard as AlertGroups } from "./alerts-card";
