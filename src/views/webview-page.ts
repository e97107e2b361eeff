import * as vscode from "vscode";

/** Fills a webview with the script and the style sheet in `media/NAME`. It can load nothing from anywhere else. */
export function webviewPage(webview: vscode.Webview, extension: vscode.Uri, name: string, waiting = ""): void {
  const media = vscode.Uri.joinPath(extension, "media");
  const asset = (ending: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(media, name, name + ending));
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [media] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sleep Cycle</title>
<link rel="stylesheet" href="${asset(".css")}">
</head>
<body><main>${waiting}</main><script type="module" src="${asset(".js")}"></script></body>
</html>`;
}
