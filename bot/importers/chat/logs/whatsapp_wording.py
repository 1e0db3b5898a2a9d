"""Text that WhatsApp writes under a person's name. Android does not mark it, so its wording must."""

import re

_DELETED = (
    "This message was deleted|You deleted this message",
    "Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht",
    "Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje",
    "Ce message a été supprimé|Vous avez supprimé ce message",
    "Questo messaggio è stato eliminato|Hai eliminato questo messaggio",
    "Mensagem apagada|Esta mensagem foi apagada|Você apagou esta mensagem",
    "Dit bericht is verwijderd|(?:Je|U) (?:hebt|heeft) dit bericht verwijderd",
    "Данное сообщение удалено|Вы удалили (?:данное|это) сообщение",
    "Pesan ini (?:telah )?dihapus|Anda (?:telah )?menghapus pesan ini",
    "Bu mesaj silindi|Bu mesajı sildiniz",
    "Ta wiadomość została usunięta|Usun(?:ąłeś|ęłaś|ięto) tę wiadomość",
    "تم حذف هذه الرسالة|لقد حذَ?فت هذه الرسالة",
)
_MISSED_CALLS = (
    "Missed (?:group )?(?:voice|video) call",
    "Verpasster (?:Sprach|Video)anruf",
    "(?:Llamada(?: de voz)?|Videollamada) perdida",
    "Appel (?:vocal|vidéo) manqué",
    "(?:Chiamata vocale|Videochiamata) persa",
    "(?:Chamada|Ligação) de (?:voz|vídeo) perdida",
    "Gemiste (?:spraak|video-?)oproep",
    "Пропущенный (?:аудио|видео)звонок",
    "Panggilan (?:suara|video) (?:tak|tidak) terjawab",
    "Cevapsız (?:sesli|görüntülü) arama",
    "Nieodebrane połączenie (?:głosowe|wideo)",
    "مكالمة (?:صوتية|فيديو) فائتة",
)
_OTHERS = (
    r"null|Waiting for this message(?:\. This may take a while)?|live location shared",
    "This message was deleted by admin.{0,80}",
    r"Messages (?:you send )?(?:and calls|to this (?:chat|group)).{0,40} end-to-end encrypt.*",
    r"Missed (?:voice|video) call[.,] .{0,30}call back",
    "(?:view once )?(?:image|photo|video(?: note)?|audio|voice message|sticker|GIF|document|Contact card) omitted",
    r"[^:\n]{2,30}: https://maps\.google\.com/\?q=[-\d.,]+",
    r"(?:POLL|UMFRAGE|ENCUESTA|SONDAGE|SONDAGGIO|ENQUETE|ОПРОС) ?:\n(?s:.*)",
    # An event's card, in any language, has its start in Unix milliseconds.
    r"[^\W\d]{2,15} ?: (?:.*\n)+?[^:\n]{4,40}: 1\d{12}(?s:\n.*)?|EVENT: (?s:.*)\nEvent \w.*(?s:.*)",
)

PLACEHOLDER = re.compile(rf"(?:{'|'.join(_DELETED + _MISSED_CALLS + _OTHERS)})\.?")

# <Media omitted> and "x.vcf (file attached)" have these shapes in every language.
STANDS_FOR_FILE = re.compile(
    r"<(?=[^<>]*[^!-~])[^\W\d][^<>]{3,120}>"
    r"|[^:]{1,200}\.(?i:vcf|jpe?g|png|webp|gif|heic|mp[34]|m4a|3gp|mov|opus|ogg|aac|pdf|txt|csv|zip|apk"
    r"|docx?|xlsx?|pptx?) [(（<][^()\d]{2,40}[)）>]"
)

EDITED = re.compile(
    r" ?[\u200e\u200f]?<[^<>\n]{0,40}"
    r"(?:edited|bearbeitet|editó|editad[ao]|modifié|modificato|bewerkt|изменено|diedit|düzenlendi|تعديل)"
    r"[^<>\n]{0,20}>\Z"
)
