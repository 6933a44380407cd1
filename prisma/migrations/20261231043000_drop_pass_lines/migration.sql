-- A pass line is read from the import or the threshold version that gave it.
DROP TABLE "pass_lines";
