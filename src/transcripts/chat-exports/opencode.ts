import { fieldNames } from "../formats/format";
import { opencodeUtterances } from "../formats/opencode";
import { asList, asObject, asString, asTime, type Json } from "../input/json";
import type { Exported, ExportFormat } from "./format";

/** One session, as `opencode export` prints it. */
export const opencodeExport: ExportFormat = {
  name: "opencode",
  fields:
    fieldNames(`info id parentID directory time created updated start end revert messageID messages role summary parts
    content synthetic ignored tool name callID state input questions question metadata answers error message`),
  recognise: ({ info }) => asString(asObject(info).id)?.startsWith("ses_") === true,
  read,
};

function read(session: Json): Exported {
  const { id, parentID, directory, time, revert } = asObject(session.info);
  const messages = asList(session.messages).map(asObject);
  const undoneFrom = messages.findIndex(({ info }) => info && asObject(info).id === asObject(revert).messageID);
  return {
    id: asString(id),
    began: asTime(asObject(time).created),
    changed: asTime(asObject(time).updated),
    workingFolder: asString(directory),
    ...(asString(parentID) && { ignored: "program" }),
    said: messages
      .slice(0, undoneFrom < 0 ? undefined : undoneFrom)
      .flatMap(({ info, parts }) => opencodeUtterances(asObject(info), asList(parts))),
  };
}
